"""Meilisearch: a search engine, in Rust."""

import time

from benchmarks.census.subject import Plant, Subject, Visitor

MASTER_KEY = "dummy-master-key-0123456789"
SCRIPT = f"""
    cd $DATA
    export MEILI_MASTER_KEY={MASTER_KEY}
    exec $PREFIX/bin/meilisearch --no-analytics --http-addr 127.0.0.1:$PORT
"""
BOOKS = [{"id": n, "title": f"Tea, volume {n}", "year": 1990 + n} for n in (1, 2, 3)]


def client(ask: Visitor) -> None:
    def wait_for(answer):
        task = f"GET /tasks/{answer.json()['taskUid']}"
        while ask(task).json()["status"] != "succeeded":
            time.sleep(0.1)

    ask("GET /indexes", 401)
    ask.headers["Authorization"] = f"Bearer {ask.secret(MASTER_KEY)}"
    for key in ask("GET /keys").json()["results"]:
        ask.secret(key["key"])
    wait_for(ask("POST /indexes", 202, json={"uid": "books", "primaryKey": "id"}))
    wait_for(ask("POST /indexes/books/documents", 202, json=BOOKS))
    wait_for(ask("PUT /indexes/books/settings/sortable-attributes", 202, json=["year"]))
    ask("GET /indexes/books")
    wanted = {"actions": ["search"], "indexes": ["books"], "expiresAt": None}
    ask.headers["Authorization"] = (
        f"Bearer {ask.secret(ask('POST /keys', 201, json=wanted).json()['key'])}"
    )
    ask("POST /indexes/books/search", json={"q": "tea", "sort": ["year:desc"]})
    ask("GET /indexes/books/search?q=volum&limit=1")
    ask("DELETE /indexes/books", 403)


PLANTS = (
    Plant("POST /indexes/books/search", '"estimatedTotalHits":3', '"estimatedTotalHits":4'),
    Plant("POST /keys", r'\["search"\]', '["*"]'),
    Plant("GET /indexes/books", r'"createdAt":"20\d\d', '"createdAt":"2019'),
)
SUBJECT = Subject("meilisearch", "conda", ("meilisearch",), SCRIPT, client, PLANTS, "GET /health")
