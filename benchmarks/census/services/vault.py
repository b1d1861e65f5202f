"""Vault: a store for secrets, in Go."""

from benchmarks.census.subject import PASSWORD, Plant, Subject, Visitor

ROOT_TOKEN = "dummy-root-token-0001"
SCRIPT = f"""
    exec $PREFIX/bin/vault server -dev -dev-no-store-token -dev-root-token-id={ROOT_TOKEN} \\
        -dev-listen-address=127.0.0.1:$PORT
"""


def client(ask: Visitor) -> None:
    ask.headers["X-Vault-Token"] = ask.secret(ROOT_TOKEN)
    for method in ("userpass", "approle"):
        ask(f"POST /v1/sys/auth/{method}", 204, json={"type": method})
    rules = 'path "secret/*" { capabilities = ["create", "read", "update", "list"] }'
    ask("PUT /v1/sys/policies/acl/shop", 204, json={"policy": rules})
    ask("POST /v1/auth/userpass/users/ila", 204, json={"password": PASSWORD, "policies": "shop"})
    ask("POST /v1/auth/approle/role/ci", 204, json={"token_policies": "shop", "token_ttl": "1h"})
    role = ask("GET /v1/auth/approle/role/ci/role-id").json()["data"]
    role["secret_id"] = ask("POST /v1/auth/approle/role/ci/secret-id").json()["data"]["secret_id"]
    ask.secret(role["secret_id"])
    ask.secret(ask("POST /v1/auth/approle/login", json=role).json()["auth"]["client_token"])
    login = ask("POST /v1/auth/userpass/login/ila", json={"password": PASSWORD}).json()
    ask.headers["X-Vault-Token"] = ask.secret(login["auth"]["client_token"])
    for colour in ("green", "blue"):
        ask("POST /v1/secret/data/shop", json={"data": {"colour": colour}})
    ask("GET /v1/secret/data/shop?version=1")
    ask("GET /v1/secret/metadata/shop")
    ask("GET /v1/auth/token/lookup-self")
    ask("GET /v1/sys/mounts", 403)


PLANTS = (
    Plant("lookup-self", r'"ttl":\d+', '"ttl":27648'),
    Plant("lookup-self", '"creation_ttl":2764800', '"creation_ttl":2764799'),
    Plant("POST /v1/secret/data", '"version":1', '"version":2'),
)
SUBJECT = Subject("vault", "conda", ("vault",), SCRIPT, client, PLANTS, "GET /v1/sys/health")
