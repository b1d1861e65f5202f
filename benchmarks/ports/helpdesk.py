"""A helpdesk: fixed bearer tokens, page/per_page, `sort=-x`, an envelope, PATCH, integer ids.

Kinds taken from public reports: comparisons that stop ignoring case on PostgreSQL
(SimpleMachines/SMF 9594), NULLs at the other end (mozilla/kitsune 5774), zero values that an
update skips (go-gorm/gorm 3901), null that does not clear (gombit-dev/gombit 147) and guards
missing from a second version of an API (brdweb/billmanager 55). The rest are common experience.
"""

from decimal import ROUND_DOWN, ROUND_HALF_UP
from types import SimpleNamespace

from flask import request

from . import _common as c

MISTAKES = {
    "delete_any_ticket": "A customer can delete another customer's ticket.",
    "comments_unguarded": "A customer can list the comments of another customer's ticket.",
    "comment_parent_unchecked": "A comment is deleted through a ticket that it is not under.",
    "customer_sets_refund": "A customer can set the refund, which is for agents only.",
    "internal_comments_shown": "Customers see the agents' internal comments.",
    "search_case_sensitive": "The search minds case.",
    "search_wildcards": "% and _ in a search are wildcards.",
    "total_ignores_tag": "The query that counts lacks the tag filter.",
    "false_filter_ignored": "escalated=false is taken for no filter.",
    "nulls_sort_high": "Tickets without a due date sort at the other end.",
    "priority_sorts_as_text": "Priorities sort by the alphabet, not by rank.",
    "per_page_uncapped": "per_page is not cut to 50.",
    "null_does_not_clear": "null in a PATCH leaves the field as it was.",
    "zero_values_skipped": "0 and false in a PATCH leave the field as it was.",
    "reference_case_sensitive": "Two references may differ by case alone.",
    "subject_not_trimmed": "A subject keeps its outer spaces, and may be nothing else.",
    "subject_length_in_bytes": "The subject's limit of 80 counts bytes.",
    "refund_truncated": "Fractions of a cent are cut off, not rounded.",
    "offset_dropped": "A reminder's zone offset is dropped, not converted.",
    "delete_leaves_comments": "A deleted ticket's comments stay, and are counted in the stats.",
}

USERS = {
    "token-alice": {"id": 1, "name": "Alice", "role": "customer"},
    "token-bob": {"id": 2, "name": "Bob", "role": "customer"},
    "token-sam": {"id": 3, "name": "Sam", "role": "agent"},
}
STATUSES = ("open", "pending", "closed")
PRIORITIES = ("low", "normal", "high", "urgent")
SORTS = ("id", "subject", "priority", "due_on")
NOW = "2024-05-01T09:00:00Z"
DEFAULTS = {
    "description": None,
    "reference": None,
    "status": "open",
    "priority": "normal",
    "affected_users": 1,
    "refund": "0.00",
    "escalated": False,
    "due_on": None,
    "remind_at": None,
    "contact_email": None,
    "tags": [],
    "created_at": NOW,
}
NULLABLE = {name for name, value in DEFAULTS.items() if value is None}


def _seed():
    columns = ("owner_id", "subject", "status", "priority", "escalated", "due_on", "tags")
    rows = [
        (1, "Cannot print invoices", "open", "high", True, "2024-05-10", ["billing", "print"]),
        (1, "Password mail is late", "pending", "normal", False, None, ["account"]),
        (2, "Charged twice in April", "open", "urgent", True, "2024-05-03", ["billing"]),
        (2, "Export stops at 90%", "closed", "low", False, "2024-04-20", []),
        (1, "Add a second address", "closed", "low", False, "2024-04-25", ["account"]),
        (2, "VPN drops every hour", "open", "normal", False, None, ["network"]),
    ]
    tickets = {
        n: {**DEFAULTS, **dict(zip(columns, row, strict=True)), "id": n, "reference": f"HD-10{n}"}
        for n, row in enumerate(rows, 1)
    }
    notes = [
        (1, 1, "It began on Monday.", False),
        (1, 3, "Which printer is it?", False),
        (3, 2, "I can send the statement.", False),
        (3, 3, "Finance is looking at it.", True),
    ]
    comments = {
        n: {"id": n, "ticket_id": ticket, "author_id": author, "body": said, "internal": internal}
        for n, (ticket, author, said, internal) in enumerate(notes, 1)
    }
    return {"tickets": tickets, "comments": comments, "last_ticket": 6, "last_comment": 4}


def create_app():
    on = c.switched_on(MISTAKES)
    db = SimpleNamespace(**_seed())
    app = c.new_app(
        __name__, lambda e: ({"error": {"message": e.message, "field": e.field}}, e.status)
    )
    checks = {
        "subject": lambda v, f: c.text(
            v,
            f,
            80,
            strip="subject_not_trimmed" not in on,
            size=(lambda s: len(s.encode())) if "subject_length_in_bytes" in on else len,
        ),
        "description": lambda v, f: c.text(v, f, 2000, blank=True),
        "reference": lambda v, f: c.text(v, f, 40),
        "status": lambda v, f: c.choice(v, f, STATUSES),
        "priority": lambda v, f: c.choice(v, f, PRIORITIES),
        "affected_users": lambda v, f: c.integer(v, f, 0, 100_000),
        "refund": lambda v, f: c.money(
            v, f, ROUND_DOWN if "refund_truncated" in on else ROUND_HALF_UP
        ),
        "escalated": c.boolean,
        "due_on": c.day,
        "remind_at": lambda v, f: c.moment(v, f, convert="offset_dropped" not in on),
        "contact_email": c.email,
        "tags": c.words,
    }

    def me():
        c.require(c.bearer() in USERS, 401, "a valid token is required")
        return USERS[c.bearer()]

    def agent():
        return me()["role"] == "agent"

    def mine(ticket):
        return agent() or ticket["owner_id"] == me()["id"]

    def find(number, guarded=True):
        me()
        c.require(number in db.tickets, 404, "no such ticket")
        c.require(not guarded or mine(db.tickets[number]), 403, "not your ticket")
        return db.tickets[number]

    def changes(data, number=None):
        if "refund" in data and "customer_sets_refund" not in on:
            c.require(agent(), 403, "only agents may set this", "refund")
        new = {
            name: None if data[name] is None and name in NULLABLE else check(data[name], name)
            for name, check in checks.items()
            if name in data
        }
        if new.get("reference"):
            fold = str if "reference_case_sensitive" in on else str.lower
            taken = {fold(t["reference"] or "") for n, t in db.tickets.items() if n != number}
            c.require(fold(new["reference"]) not in taken, 409, "is taken", "reference")
        return new

    def matches(query, ticket):
        haystack = f"{ticket['subject']}\n{ticket['description'] or ''}"
        if "search_case_sensitive" not in on:
            query, haystack = query.lower(), haystack.lower()
        return c.like(query, haystack) if "search_wildcards" in on else query in haystack

    @app.post("/reset")
    def reset():
        vars(db).update(_seed())
        return "", 204

    @app.get("/me")
    def profile():
        return {"data": me()}

    @app.get("/stats")
    def stats():
        c.require(agent(), 403, "for agents only")
        counts = {s: sum(t["status"] == s for t in db.tickets.values()) for s in STATUSES}
        return {"data": {"tickets": counts, "comments": len(db.comments)}}

    @app.get("/tickets")
    def tickets():
        me()
        rows = [t for t in db.tickets.values() if mine(t)]
        for name, choices in (("status", STATUSES), ("priority", PRIORITIES)):
            if wanted := request.args.get(name):
                c.choice(wanted, name, choices)
                rows = [t for t in rows if t[name] == wanted]
        escalated = c.query_bool("escalated")
        if escalated or (escalated is False and "false_filter_ignored" not in on):
            rows = [t for t in rows if t["escalated"] == escalated]
        if query := request.args.get("q"):
            rows = [t for t in rows if matches(query, t)]
        before_tag = len(rows)
        if tag := request.args.get("tag"):
            rows = [t for t in rows if tag in t["tags"]]
        total = before_tag if "total_ignores_tag" in on else len(rows)
        sort = request.args.get("sort") or "id"
        column = c.choice(sort.removeprefix("-"), "sort", SORTS)

        def key(ticket):
            if column == "priority" and "priority_sorts_as_text" not in on:
                return PRIORITIES.index(ticket[column])
            return ticket[column].lower() if column == "subject" else ticket[column]

        rows = c.ordered(rows, key, sort.startswith("-"), nulls_high="nulls_sort_high" in on)
        page, size = c.query_int("page", 1, 1), c.query_int("per_page", 20, 1)
        size = size if "per_page_uncapped" in on else min(size, 50)
        meta = {"page": page, "per_page": size, "total": total}
        return {"data": rows[(page - 1) * size : page * size], "meta": meta}

    @app.post("/tickets")
    def create():
        owner = me()["id"]
        new = changes({"subject": None, **c.body()})
        db.last_ticket += 1
        ticket = {**DEFAULTS, **new, "id": db.last_ticket, "owner_id": owner}
        db.tickets[ticket["id"]] = ticket
        return {"data": ticket}, 201

    @app.get("/tickets/<int:number>")
    def show(number):
        return {"data": find(number)}

    @app.patch("/tickets/<int:number>")
    def update(number):
        ticket = find(number)
        for name, value in changes(c.body(), number).items():
            if value is None and "null_does_not_clear" in on:
                continue
            if value == 0 and "zero_values_skipped" in on:
                continue
            ticket[name] = value
        return {"data": ticket}

    @app.delete("/tickets/<int:number>")
    def delete(number):
        find(number, guarded="delete_any_ticket" not in on)
        del db.tickets[number]
        if "delete_leaves_comments" not in on:
            db.comments = {n: x for n, x in db.comments.items() if x["ticket_id"] != number}
        return "", 204

    @app.get("/tickets/<int:number>/comments")
    def comments(number):
        find(number, guarded="comments_unguarded" not in on)
        rows = [x for x in db.comments.values() if x["ticket_id"] == number]
        if not agent() and "internal_comments_shown" not in on:
            rows = [x for x in rows if not x["internal"]]
        return {"data": rows, "meta": {"total": len(rows)}}

    @app.post("/tickets/<int:number>/comments")
    def comment(number):
        find(number)
        data = c.body()
        new = {
            "body": c.text(data.get("body"), "body", 2000),
            "internal": c.boolean(data.get("internal", False), "internal"),
        }
        c.require(agent() or not new["internal"], 403, "only agents may set this", "internal")
        db.last_comment += 1
        new.update(id=db.last_comment, ticket_id=number, author_id=me()["id"])
        db.comments[new["id"]] = new
        return {"data": new}, 201

    @app.delete("/tickets/<int:number>/comments/<int:comment_id>")
    def uncomment(number, comment_id):
        find(number)
        found = db.comments.get(comment_id)
        under = found and (found["ticket_id"] == number or "comment_parent_unchecked" in on)
        c.require(under, 404, "no such comment")
        c.require(agent() or found["author_id"] == me()["id"], 403, "not your comment")
        del db.comments[comment_id]
        return "", 204

    return c.one_at_a_time(app)


def record(url):
    anyone = c.client(url)
    alice, bob, sam = (c.client(url, headers={"Authorization": f"Bearer {t}"}) for t in USERS)

    anyone("POST", "/reset")
    alice("GET", "/me")
    alice("GET", "/tickets")
    new = {
        "subject": "Scanner shows error 12",
        "description": "It started after the update.",
        "reference": "HD-200",
        "priority": "high",
        "affected_users": 4,
        "escalated": False,
        "due_on": "2024-05-20",
        "remind_at": "2024-05-15T08:30:00Z",
        "contact_email": "alice@example.com",
        "tags": ["hardware"],
    }
    path = f"/tickets/{alice('POST', '/tickets', new)['data']['id']}"
    alice("PATCH", path, {"subject": "Scanner shows error 14", "affected_users": 6})
    said = alice("POST", f"{path}/comments", {"body": "A restart did not help."})["data"]
    alice("GET", f"{path}/comments")
    alice("DELETE", f"{path}/comments/{said['id']}")
    alice("GET", path)

    anyone("POST", "/reset")
    sam("GET", "/tickets?page=2&per_page=2")
    sam("GET", "/tickets?status=open&sort=-id")
    sam("GET", "/tickets?priority=low&sort=due_on")
    sam("GET", "/tickets?escalated=true&sort=subject")
    sam("GET", "/tickets?q=twice&tag=billing")
    sam("PATCH", "/tickets/3", {"status": "pending", "refund": "19.90"})
    sam("POST", "/tickets/3/comments", {"body": "Refund approved.", "internal": True})
    sam("GET", "/tickets/3/comments")
    sam("GET", "/stats")

    anyone("POST", "/reset")
    bob("GET", "/tickets?status=closed&sort=priority")
    bob("PATCH", "/tickets/6", {"escalated": True, "tags": ["network", "vpn"]})
    bob("GET", "/tickets/6")
    bob("DELETE", "/tickets/4")
    bob("GET", "/tickets")
    sam("GET", "/stats")
