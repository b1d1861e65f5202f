"""Cassettes of ten exchanges to measure with. They are the replica's own answers: no evidence."""

import random

from conftest import harness_join
from harness.model.cassette import Cassette, Exchange
from harness.model.http import Request
from harness.services.in_process import InProcess
from harness.storage import cassettes
from replica import create_app

TOKEN = "benchmark-token"
SETTINGS = f"""
[tool.harness]
app = "replica:create_app()"
variables = {{ CAJA_TOKEN = "{TOKEN}" }}
reset = "POST /__reset"
headers = {{ Authorization = "Bearer ${{CAJA_TOKEN}}" }}
noise.counter = {{ header = "X-Req", shape = "counter" }}
"""


def scenario(number):
    rng = random.Random(number)
    replica = InProcess(lambda: create_app({"CAJA_TOKEN": "${CAJA_TOKEN}"}))
    replica.start()
    headers = (("Authorization", "Bearer ${CAJA_TOKEN}"), ("Content-Type", "application/json"))
    messages = [f"ALTA;Ana{number}", "ALTA;Beto", f"DEPOSITO;AC-0001;{rng.randint(1, 90_000)}"]
    for _ in range(3):
        messages += [f"TRANSFER;AC-0001;AC-0002;{rng.randint(1, 60_000)}", "CONSULTA;AC-0002"]
    requests = [
        harness_join(Request("POST", "/msg", headers), m.split(";"))
        for m in [*messages, "ANULA;OP-0001"]
    ]
    return Cassette(
        "",
        tuple(Exchange(request, replica.send(request, 5), complete=True) for request in requests),
    )


def write_corpus(folder, count):
    (folder / "pyproject.toml").write_text(SETTINGS)
    for number in range(count):
        path = folder / f"cassettes/{number:05d}.yaml"
        if number < 200:
            cassettes.save(path, scenario(number))
        else:
            path.write_bytes(path.with_stem(f"{number % 200:05d}").read_bytes())
