"""CouchDB: a document database, in Erlang."""

from benchmarks.census.subject import PASSWORD, Plant, Subject, Visitor

SCRIPT = """
    cat > $DATA/local.ini <<END
    [couchdb]
    database_dir = $DATA
    view_index_dir = $DATA
    single_node = true
    [chttpd]
    bind_address = 127.0.0.1
    port = $PORT
    [admins]
    admin = $PASSWORD
    END
    echo '+Bd -noinput' > $DATA/vm.args  # with no name, the node opens no port of its own
    export COUCHDB_ARGS_FILE=$DATA/vm.args
    export COUCHDB_INI_FILES="$PREFIX/lib/couchdb/etc/default.ini $DATA/local.ini"
    exec $PREFIX/bin/couchdb
"""


def client(ask: Visitor) -> None:
    ask("PUT /shop", 401)
    ask("POST /_session", json={"name": "admin", "password": PASSWORD})
    ask("PUT /shop", 201)
    for name in "abcd":
        revision = ask(f"PUT /shop/{name}", 201, json={"price": ord(name)}).json()["rev"]
    ask("PUT /shop/d", 201, json={"price": 5, "_rev": revision})
    ask("PUT /shop/d", 409, json={"price": 6, "_rev": revision})
    ask("GET /shop/_changes")
    made = ask("POST /shop", 201, json={"price": 7}).json()
    ask(f"GET /shop/{made['id']}")
    ask(f"DELETE /shop/{made['id']}?rev={made['rev']}")
    ask("GET /shop/_all_docs?include_docs=true")
    ask("POST /shop/_find", json={"selector": {"price": {"$gt": 97}}, "fields": ["_id"]})
    ask("DELETE /_session")


PLANTS = (
    Plant("_changes", '"pending":0', '"pending":1'),
    Plant("POST /shop", '"rev":"1-', '"rev":"2-'),
    Plant("_all_docs", '"price":98', '"price":99'),
)
SUBJECT = Subject("couchdb", "conda", ("couchdb",), SCRIPT, client, PLANTS, "GET /_up")
