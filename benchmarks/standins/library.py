"""A lending library, with ids as text, queries and lists."""

from collections import Counter

from flask import Flask, request

from benchmarks.standins import switched_on
from benchmarks.standins.rest import field, refuse

RULES = {
    "long-loan": "a loan of over 90 days is refused",
    "old-book": "a book from before 1900 cannot be lent",
    "page-cap": "`limit` over 100 is refused",
    "fourth-loan": "a member's fourth open loan is refused",
    "third-renewal": "a loan's third renewal is refused",
    "long-title": "a title over 120 characters is refused",
    "many-tags": "only three tags are kept",
    "renew-returned": "renewing a returned loan answers 410, not 409",
    "last-copy": "the loan of a book's last copy carries an extra field",
    "accent-flag": "a member whose name is not ASCII carries an extra field",
    "silent-loss": "returning a renewed loan silently loses the copy",
    "silent-points": "a member's second return silently earns double",
}
RECORDED = [
    ("POST", "/books", {"title": "Emma", "year": 1995, "copies": 6, "tags": ["novel"]}),
    ("POST", "/members", {"name": "Ada"}),
    ("POST", "/loans", {"book": "bk_1", "member": "mb_1", "days": 14}),
    ("POST", "/loans", {"book": "bk_1", "member": "mb_1", "days": 7}),
    ("POST", "/loans/ln_1/renew", None),
    ("POST", "/loans/ln_2/return", None),
    ("GET", "/books/bk_1", None),
    ("GET", "/members/mb_1", None),
    ("GET", "/books?limit=10", None),
]


def create_app():
    on = switched_on(RULES)
    app = Flask(__name__)
    things, counts = {}, Counter()

    def find(prefix, key):
        return (key.startswith(prefix) and things.get(key)) or refuse(404, "not found")

    def add(prefix, **fields):
        counts[prefix] += 1
        key = f"{prefix}_{counts[prefix]}"
        things[key] = {"id": key, **fields}
        return things[key]

    @app.post("/reset")
    def reset():
        things.clear()
        counts.clear()
        return {}

    @app.post("/books")
    def create_book():
        title, year, copies = field("title", str), field("year", int), field("copies", int)
        tags = field("tags", list)[: 3 if "many-tags" in on else None]
        if "long-title" in on and len(title) > 120:
            refuse(422, "long title")
        return add("bk", title=title, year=year, copies=copies, tags=tags), 201

    @app.get("/books")
    def list_books():
        limit = request.args.get("limit", 10, int)
        if "page-cap" in on and limit > 100:
            refuse(400, "bad limit")
        return [thing for key, thing in things.items() if key.startswith("bk")][: max(limit, 0)]

    @app.get("/books/<key>")
    def read_book(key):
        return find("bk", key)

    @app.post("/members")
    def create_member():
        name = field("name", str)
        extra = {"locale": "intl"} if "accent-flag" in on and not name.isascii() else {}
        return add("mb", name=name, points=0) | extra, 201

    @app.get("/members/<key>")
    def read_member(key):
        return find("mb", key)

    @app.post("/loans")
    def lend():
        book, member = find("bk", field("book", str)), find("mb", field("member", str))
        days = field("days", int)
        if not book["copies"]:
            refuse(409, "no copy")
        if "long-loan" in on and days > 90:
            refuse(422, "too long")
        if "old-book" in on and book["year"] < 1900:
            refuse(403, "reading room only")
        if "fourth-loan" in on and counts["open", member["id"]] == 3:
            refuse(409, "too many loans")
        counts["open", member["id"]] += 1
        book["copies"] -= 1
        extra = {"last": True} if "last-copy" in on and not book["copies"] else {}
        return add("ln", book=book["id"], member=member["id"], days=days, open=True) | extra, 201

    @app.post("/loans/<key>/renew")
    def renew(key):
        loan = find("ln", key)
        if not loan["open"]:
            refuse(410 if "renew-returned" in on else 409, "returned")
        if "third-renewal" in on and counts["renewed", key] == 2:
            refuse(409, "no more renewals")
        counts["renewed", key] += 1
        loan["days"] += 7
        return loan

    @app.post("/loans/<key>/return")
    def give_back(key):
        loan = find("ln", key)
        if not loan["open"]:
            refuse(409, "returned")
        loan["open"], member = False, loan["member"]
        counts["open", member] -= 1
        counts["returns", member] += 1
        things[loan["book"]]["copies"] += not ("silent-loss" in on and counts["renewed", key])
        things[member]["points"] += 1 + ("silent-points" in on and counts["returns", member] == 2)
        return loan

    return app
