"""Node-RED: an editor and runtime for flows, in Node.js."""

import time

from benchmarks.census.subject import PASSWORD, Plant, Subject, Visitor

SCRIPT = """
    cat > $DATA/settings.js <<END
    const hash = require("$PREFIX/node_modules/bcryptjs").hashSync("$PASSWORD", 4);
    const users = [{ username: "ila", password: hash, permissions: "*" }];
    module.exports = {
      uiHost: "127.0.0.1", uiPort: $PORT, flowFile: "flows.json", telemetry: { enabled: false },
      externalModules: { autoInstall: false, palette: { allowInstall: false } },
      adminAuth: { type: "credentials", users },
    };
    END
    exec node $PREFIX/node_modules/node-red/red.js -u $DATA -s $DATA/settings.js
"""
NODES = [
    {"id": "in", "type": "http in", "url": "/tea", "method": "get", "wires": [["make"]]},
    {"id": "make", "type": "function", "wires": [["out"]]},
    {"id": "out", "type": "http response"},
]
NODES[1]["func"] = "msg.payload = {at: new Date(), id: msg._msgid, kind: 'green'}; return msg;"


def client(ask: Visitor) -> None:
    ask("GET /flows", 401)
    ask("GET /auth/login")
    login = {
        "client_id": "node-red-admin",
        "grant_type": "password",
        "scope": "*",
        "username": "ila",
    }
    token = ask("POST /auth/token", data=login | {"password": PASSWORD}).json()["access_token"]
    ask.headers.update(
        {"Authorization": f"Bearer {ask.secret(token)}", "Node-RED-API-Version": "v2"}
    )
    flow = ask("POST /flow", json={"label": "Shop", "nodes": NODES}).json()["id"]
    ask(f"GET /flow/{flow}")
    time.sleep(0.5)
    ask("GET /tea")
    everything = ask("GET /flows").json()
    ask("POST /flows", 409, json=everything | {"rev": "stale"})
    ask(f"PUT /flow/{flow}", json={"id": flow, "label": "Closed", "nodes": []})
    ask(f"DELETE /flow/{flow}", 204)
    ask(f"GET /flow/{flow}", 404)
    ask("POST /auth/revoke", json={"token": token})
    ask("GET /flows", 401)


PLANTS = (
    Plant("GET /tea", "green", "black"),
    Plant("GET /tea", r'"at":"20\d\d', '"at":"2019'),
    Plant("auth/token", '"expires_in":604800', '"expires_in":60'),
)
SUBJECT = Subject("node-red", "npm", ("node-red@4", "bcryptjs@2"), SCRIPT, client, PLANTS)
