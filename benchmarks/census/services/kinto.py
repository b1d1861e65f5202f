"""Kinto: a JSON store, in Python on Pyramid."""

from benchmarks.census.subject import PASSWORD, Plant, Subject, Visitor

SCRIPT = """
    cd $DATA
    $PREFIX/bin/kinto init --backend memory --cache-backend memory --host 127.0.0.1
    exec $PREFIX/bin/kinto start --port $PORT
"""
RECORDS = "/v1/buckets/shop/collections/teas/records"


def client(ask: Visitor) -> None:
    ask.headers["Origin"] = "http://app.example"
    ask("PUT /v1/accounts/admin", 201, json={"data": {"password": PASSWORD}})
    ask("GET /v1/buckets", 401)
    ask.auth = "admin", PASSWORD
    ask("PUT /v1/buckets/shop", 201)
    ask("PUT /v1/buckets/shop/collections/teas", 201)
    for price, name in enumerate(("green", "black", "white")):
        made = ask(f"POST {RECORDS}", 201, json={"data": {"name": name, "price": price}})
    own, unchanged = f"{RECORDS}/{made.json()['data']['id']}", {"If-Match": made.headers["ETag"]}
    ask(f"PATCH {own}", json={"data": {"price": 9}}, headers=unchanged)
    ask(f"PATCH {own}", 412, json={"data": {"price": 8}}, headers=unchanged)
    ask(f"GET {RECORDS}?_sort=price")
    ask(f"GET {RECORDS}?min_price=1&_fields=name")
    ask(f"DELETE {own}")
    ask(f"GET {own}", 404)


PLANTS = (
    Plant("_sort=price", "Retry-After", "Retry-Later"),
    Plant("PATCH", '"price": ?9', '"price":8'),
    Plant("POST /v1/buckets", r'("last_modified": ?)1\d\d', r"\g<1>150"),
)
SUBJECT = Subject("kinto", "pip", ("kinto",), SCRIPT, client, PLANTS)
