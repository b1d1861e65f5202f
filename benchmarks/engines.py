"""What `explore` finds between Kinto in memory and Kinto on PostgreSQL, and between two in memory.

Nothing is planted. Kinto is installed as for the census, with its PostgreSQL extra.
"""

import glob
import re
import subprocess
from dataclasses import replace

from benchmarks import rig
from benchmarks.census.services import kinto
from benchmarks.census.subject import PASSWORD, Visitor
from benchmarks.porting import command, finished
from tests.support.postgresql import postgresql

KINTO = replace(kinto.SUBJECT, name="kinto-postgresql", packages=("kinto[postgresql]",))
CONFIGURATION = """
[server:main]
use = egg:waitress#main
host = 127.0.0.1
port = %(http_port)s
[app:main]
use = egg:kinto
kinto.includes = kinto.plugins.flush
kinto.userid_hmac_secret = for this benchmark alone
multiauth.policies = basicauth
kinto.storage_backend = kinto.core.storage.{backend}
kinto.storage_url = {url}
"""
RECORDS = kinto.RECORDS


def client(ask):
    ask.auth = "ila", PASSWORD
    ask("PUT /v1/buckets/shop", 201)
    ask("PUT /v1/buckets/shop/collections/teas", 201)
    for price, name in enumerate(("green", "black", "white"), 1):
        made = ask(f"POST {RECORDS}", 201, json={"data": {"name": name, "price": price}})
    own = f"{RECORDS}/{made.json()['data']['id']}"
    ask(f"PATCH {own}", json={"data": {"price": 9}})
    for query in ("_sort=price", "_sort=name", "name=green", "like_name=ee", "min_price=2"):
        ask(f"GET {RECORDS}?{query}")
    ask(f"DELETE {own}")
    ask(f"GET {own}", 404)


def server(folder, backend, url=""):
    """Return the command that serves Kinto on this storage."""
    ini, program = folder / f"{backend}.ini", KINTO.prefix / "bin/kinto"
    ini.write_text(CONFIGURATION.format(backend=backend, url=url))
    subprocess.run([program, "migrate", "--ini", ini], check=True, capture_output=True)
    return f"{program} start --ini {ini} --port {{port}}"


def record(folder, original):
    flags = "--port", 0, "--out", "cassettes", "--secrets-file", ".env"
    (folder / "cassettes").mkdir()
    (folder / "cassettes/harness.toml").write_text('reset = "POST /v1/__flush__"\n')
    recorder = command(folder, "harness", "record", *original, *flags)
    try:
        with Visitor(re.search(r"client at (\S+);", recorder.stdout.readline())[1]) as visitor:
            client(visitor)
    finally:
        recorder.terminate()
    finished(recorder)
    print(finished(command(folder, "harness", "learn", "cassettes", *original))[1])


def main():
    KINTO.install()
    initdb = max(glob.glob("/usr/lib/postgresql/*/bin/initdb"))
    with rig.scratch() as folder, postgresql(initdb) as address:
        replicas = {
            "memory": server(folder, "memory"),
            "postgresql": server(folder, "postgresql", f"{address}/postgres"),
        }
        original = "--upstream-command", replicas["memory"]
        record(folder, original)
        for name, replica in replicas.items():
            flags = "--replica-command", replica, "--budget", 500, "--seed", 1, "--out", name
            search = command(folder, "harness", "explore", "cassettes", *original, *flags)
            print(f"## Memory against {name}", search.communicate()[0], sep="\n")


if __name__ == "__main__":
    main()
