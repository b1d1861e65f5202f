"""oidc-provider: an OpenID Connect server, in Node.js, with its development login."""

import base64
import hashlib
import secrets
from urllib.parse import parse_qs, urlsplit

from benchmarks.census.subject import PASSWORD, Plant, Subject, Visitor

SCRIPT = """
    cat > $DATA/server.mjs <<END
    import Provider from "$PREFIX/node_modules/oidc-provider/lib/index.js";
    const shop = {
      client_id: "shop", client_secret: "$PASSWORD", redirect_uris: ["http://app.example/back"],
      grant_types: ["authorization_code", "refresh_token"],
    };
    const features = { introspection: { enabled: true }, revocation: { enabled: true } };
    const options = { clients: [shop], features, cookies: { keys: ["dummy"] } };
    new Provider("http://127.0.0.1:$PORT", options).listen($PORT, "127.0.0.1");
    END
    exec node $DATA/server.mjs
"""
BACK, SHOP = "http://app.example/back", ("shop", PASSWORD)


def client(ask: Visitor) -> None:
    verifier = ask.secret(secrets.token_urlsafe(32))
    challenge = base64.urlsafe_b64encode(hashlib.sha256(verifier.encode()).digest()).rstrip(b"=")
    wanted = {"client_id": "shop", "response_type": "code", "scope": "openid offline_access"}
    wanted |= {"redirect_uri": BACK, "prompt": "consent", "state": "s1"}
    wanted |= {"code_challenge": challenge, "code_challenge_method": "S256"}
    ask("GET /.well-known/openid-configuration")
    place = ask("GET /auth", 303, params=wanted).headers["Location"]
    for form in ({"prompt": "login", "login": "ila", "password": PASSWORD}, {"prompt": "consent"}):
        ask(f"GET {place}")
        place = ask(f"POST {place}", 303, data=form).headers["Location"]
        place = ask(f"GET {place}", 303).headers["Location"]
    code = ask.secret(parse_qs(urlsplit(place).query)["code"][0])
    grant = {"grant_type": "authorization_code", "code": code, "code_verifier": verifier}
    for _ in range(2):
        tokens = ask("POST /token", data=grant | {"redirect_uri": BACK}, auth=SHOP).json()
        ask.secrets |= {tokens[f"{kind}_token"] for kind in ("access", "refresh", "id")}
        grant = {"grant_type": "refresh_token", "refresh_token": tokens["refresh_token"]}
    bearer = {"Authorization": f"Bearer {tokens['access_token']}"}
    ask("GET /me", headers=bearer)
    for action in ("introspection", "revocation"):
        ask(f"POST /token/{action}", data={"token": tokens["access_token"]}, auth=SHOP)
    ask("GET /me", 401, headers=bearer)


PLANTS = (
    Plant("POST /token", r'"expires_in":\d+', '"expires_in":60'),
    Plant("introspection", r'"exp":1\d\d', '"exp":199'),
    Plant("introspection", '"sub":"ila"', '"sub":"bob"'),
)
SUBJECT = Subject("oidc-provider", "npm", ("oidc-provider@8",), SCRIPT, client, PLANTS)
