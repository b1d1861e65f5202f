"""Verdaccio: a registry of npm packages, in Node.js. It has no uplink."""

import base64
import hashlib

from benchmarks.census.subject import PASSWORD, Plant, Subject, Visitor

SCRIPT = """
    cat > $DATA/config.yaml <<END
    storage: $DATA/storage
    auth: {htpasswd: {file: $DATA/htpasswd}}
    packages: {"**": {access: \\$all, publish: \\$authenticated, unpublish: \\$authenticated}}
    END
    exec node $PREFIX/node_modules/verdaccio/bin/verdaccio -c $DATA/config.yaml -l 127.0.0.1:$PORT
"""


def package(url: str, version: str) -> dict:
    content, file = f"tea {version}".encode(), f"tea-{version}.tgz"
    dist = {"shasum": hashlib.sha1(content).hexdigest(), "tarball": f"{url}/tea/-/{file}"}
    return {
        "name": "tea",
        "dist-tags": {"latest": version},
        "versions": {version: {"name": "tea", "version": version, "dist": dist}},
        "_attachments": {
            file: {"data": base64.b64encode(content).decode(), "length": len(content)}
        },
    }


def client(ask: Visitor) -> None:
    ask("GET /-/ping")
    ask("PUT /tea", 401, json=package(ask.url, "1.0.0"))
    login = ask("PUT /-/user/org.couchdb.user:ila", 201, json={"name": "ila", "password": PASSWORD})
    ask.headers["Authorization"] = f"Bearer {ask.secret(login.json()['token'])}"
    ask("GET /-/whoami")
    for version in ("1.0.0", "1.1.0"):
        ask("PUT /tea", 201, json=package(ask.url, version))
        described = ask("GET /tea").json()
    ask(f"GET {described['versions']['1.0.0']['dist']['tarball']}")
    ask("PUT /-/package/tea/dist-tags/old", 201, json="1.0.0")
    ask("GET /-/package/tea/dist-tags")
    ask(f"DELETE /tea/-rev/{ask('GET /tea').json()['_rev']}", 201)
    ask("GET /tea", 404)


PLANTS = (
    Plant("GET /tea", r'("_rev": ?")\d+-', r"\g<1>9-"),
    Plant("GET /tea", r'("latest": ?")1.0.0', r"\g<1>1.0.1"),
    Plant("GET /tea", r'("created": ?")20\d\d', r"\g<1>2019"),
)
SUBJECT = Subject("verdaccio", "npm", ("verdaccio@5",), SCRIPT, client, PLANTS)
