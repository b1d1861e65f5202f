"""A service that takes and answers an order in each format. LIMIT and PRICE make it another."""

import base64
import os
import re
import secrets
from urllib.parse import unquote

from flask import Flask, request

PART = '--b\r\nContent-Disposition: form-data; name="{}"\r\n\r\n{}\r\n'


def _joined(pair, separator="", whole="{}"):
    return lambda fields: whole.format(separator.join(pair.format(*each) for each in fields))


_json = _joined('"{}":"{}"', ",", "{{{}}}")


def _jwt(fields):
    parts = ('{"alg":"none"}', _json(fields))
    return ".".join(base64.urlsafe_b64encode(x.encode()).decode().rstrip("=") for x in parts) + "."


def _csv(fields):
    return "".join(",".join(row) + "\r\n" for row in zip(*fields, strict=True))


# By the format's name: the Content-Type, and what writes the fields.
IN_BODIES = {
    "json": ("application/json", _json),
    "ndjson": ("application/x-ndjson", _joined('{{"{}":"{}"}}\n')),
    "xml": ("text/xml", _joined("<{0}>{1}</{0}>", "", "<order>{}</order>")),
    "html": ("text/html", _joined('<input name="{}" value="{}">', "", "<form>{}</form>")),
    "form": ("application/x-www-form-urlencoded", _joined("{}={}", "&")),
    "multipart": ("multipart/form-data; boundary=b", _joined(PART, "", "{}--b--\r\n")),
    "csv": ("text/csv", _csv),
    "events": ("text/event-stream", _joined("{}: {}\n", "", "{}\n")),
    "graphql": ("application/graphql", _joined('{}: "{}"', ", ", "mutation {{ order({}) }}")),
    "url": ("text/plain", _joined("{}={}", "&", "https://shop.example/order?{}")),
    "tokens": ("text/plain", _joined("{}={}", " ")),
}
# These stand in a header: its name, and what writes the fields.
IN_HEADERS = {
    "cookie": ("Cookie", _joined("{}={}", "; ")),
    "set-cookie": ("Set-Cookie", _joined("{}={}", "; ", "order=1; {}")),
    "parameters": ("Content-Disposition", _joined('{}="{}"', "; ", "inline; {}")),
    "jwt": ("X-Order", _jwt),
}

app = Flask(__name__)


@app.post("/reset")
def reset():
    return {}


@app.post("/<name>")
def order(name):
    text = unquote(request.get_data().decode("latin-1"))
    found = re.search(r'qty(?:" value=|\r\n[^,]*,)?\W*(\d{1,12})\b', text)
    if not found or name not in IN_BODIES | IN_HEADERS:
        return {"error": "bad order"}, 400
    if int(found[1]) > int(os.environ.get("LIMIT", 10**13)):
        return {"error": "too many"}, 422
    total = int(found[1]) * int(os.environ.get("PRICE", "7"))
    fields = [("receipt", f"r{secrets.token_hex(3)}"), ("total", str(total))]
    if name in IN_HEADERS:
        header, write = IN_HEADERS[name]
        return "", 201, {header: write(fields)}
    media, write = IN_BODIES[name]
    return write(fields), 201, {"Content-Type": media}
