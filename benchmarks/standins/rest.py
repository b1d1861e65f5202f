"""What the plain REST stand-ins share."""

from flask import abort, make_response, request


def refuse(status, error):
    abort(make_response({"error": error}, status))


def find(table, key):
    return table.get(key) or refuse(404, "not found")


def field(name, kind, least=1):
    """`least` bounds a number, or a text's length. A list may be empty."""
    body = request.get_json(silent=True)
    value = body.get(name) if isinstance(body, dict) else None
    if type(value) is not kind:
        refuse(400, f"bad {name}")
    if kind is not list and (len(value) if kind is str else value) < least:
        refuse(400, f"bad {name}")
    return value
