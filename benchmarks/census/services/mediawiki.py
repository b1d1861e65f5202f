"""MediaWiki: a wiki, in PHP, on SQLite."""

from benchmarks.census.subject import PASSWORD, Plant, Subject, Visitor

SCRIPT = """
    WIKI=/usr/share/mediawiki
    export MW_CONFIG_FILE=$DATA/LocalSettings.php
    php $WIKI/maintenance/install.php --dbtype sqlite --dbpath $DATA --confpath $DATA \\
        --scriptpath "" --server http://127.0.0.1:$PORT --pass $PASSWORD --skins Vector Teas Ila
    echo '$wgPingback = false; $wgJobRunRate = 0;' >> $MW_CONFIG_FILE
    exec php -d opcache.enable_cli=1 -S 127.0.0.1:$PORT -t $WIKI
"""


def client(ask: Visitor) -> None:
    def read(**query):
        return ask("GET /api.php", params={"format": "json", "action": "query"} | query).json()

    def write(**form):
        return ask("POST /api.php", data={"format": "json"} | form).json()

    def token(kind):
        return ask.secret(read(meta="tokens", type=kind)["query"]["tokens"][f"{kind}token"])

    login = write(action="login", lgname="Ila", lgpassword=PASSWORD, lgtoken=token("login"))
    assert login["login"]["result"] == "Success", login
    read(meta="userinfo", uiprop="groups")
    csrf = token("csrf")
    for text in ("Goes with jam.", "Goes with [[Milk]]."):
        write(action="edit", title="Tea", text=text, summary="Typed", token=csrf)
    read(
        prop="revisions",
        titles="Tea",
        rvprop="ids|timestamp|user|content",
        rvslots="main",
        rvlimit=5,
    )
    read(action="parse", page="Tea")
    read(list="recentchanges")
    write(action="move", to="Teas", token=csrf, **{"from": "Tea"})
    ask("GET /index.php?title=Teas")
    write(action="logout", token=csrf)


PLANTS = (
    Plant("action=parse", "Goes with", "Comes with"),
    Plant("action=parse", r"Cached time: 20\d\d", "Cached time: 2019"),
    Plant("recentchanges", '"type":"new"', '"type":"edit"'),
)
PACKAGES = "mediawiki", "php-cli", "php-sqlite3"
SUBJECT = Subject("mediawiki", "apt", PACKAGES, SCRIPT, client, PLANTS)
