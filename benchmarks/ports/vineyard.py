"""A growers' co-operative: blocks of vines, their crews, and the picks made in them.

A block's owner does everything with it. Its crew read it, without the price, log picks and change
their own. The inspector reads every block and writes to none. Picks are deleted softly.

Public reports of the same kinds of mistake: grafana/grafana 46466 (where nulls sort),
sequelize/sequelize 2141 (a count over a join), fuel/orm 288 (deleted rows in aggregates) and
go-gorm/gorm 202 (false is never written). The others have no particular source.
"""

import re
from copy import deepcopy
from decimal import ROUND_HALF_EVEN, ROUND_HALF_UP, Decimal

from flask import g, request

from . import _common as c

MISTAKES = {
    "pick_not_scoped": "A pick is found by its id alone, under any block that the caller can see.",
    "price_in_list": "The list of blocks shows the price to the crew.",
    "search_escapes_scope": "A search's match on notes is ORed outside the check of visibility.",
    "crew_marks_paid": "The crew can mark their own picks as paid when they change them.",
    "move_target_unchecked": "A pick can be moved to a block where the caller may not log picks.",
    "nulls_sort_high": "Blocks with no planting date sort as the newest, not the oldest.",
    "total_counts_join": "The total of blocks counts a block once for each tag that matched.",
    "false_filter_ignored": "The filter paid=false on picks is taken for no filter.",
    "until_is_midnight": "The filter until on picks stops at the start of its day, not the end.",
    "summary_counts_deleted": "A block's summary includes deleted picks.",
    "average_counts_nulls": "The average sugar reading counts a missing one as zero.",
    "pages_round_down": "The number of pages leaves out a last page that is not full.",
    "false_not_written": "Changing a block ignores a flag that is set to false.",
    "soil_replaced": "Changing part of a block's soil clears the rest of it.",
    "rename_skips_unique": "A block can be renamed to the name of another of its owner's.",
    "price_rounds_even": "Half a cent in a price rounds to even, not up.",
    "offset_dropped": "A pick's time loses its offset instead of being converted to UTC.",
    "batch_not_atomic": "A refused batch keeps the picks that came before the bad one.",
    "null_does_not_clear": "Changing a pick's sugar reading to null leaves the old one.",
    "delete_ignores_unpaid": "A block with unpaid picks can be deleted.",
}

USERS = ("ana", "bruno", "chloe", "inspector")
VARIETIES = ("merlot", "riesling", "syrah", "viognier")
GRADES = ("reserve", "table", "juice")
NEW_BLOCK = {
    "rows": 1,
    "organic": False,
    "irrigated": False,
    "planted_on": None,
    "price_per_kg": "1.00",
    "tags": [],
    "notes": "",
    "soil": {"kind": None, "ph": None},
    "crew": [],
}
NEW_PICK = {"brix": None, "grade": "table", "paid": False, "deleted": False}


def seed():
    blocks = [
        (
            "ana",
            "North Slope",
            "syrah",
            42,
            True,
            "1998-04-12",
            "1.85",
            ["steep", "old"],
            ["chloe"],
        ),
        ("ana", "River Flat", "merlot", 60, False, "2011-03-30", "1.10", ["frost"], ["bruno"]),
        ("ana", "Nursery", "viognier", 6, True, None, "2.40", [], []),
        ("bruno", "Côte Rouge", "syrah", 28, False, "2004-05-02", "1.60", ["steep"], ["chloe"]),
        ("bruno", "Chapel", "riesling", 35, True, "1987-04-20", "2.05", ["old", "frost"], []),
        ("chloe", "Home Acre", "merlot", 9, False, "2019-04-08", "0.95", [], []),
    ]
    notes = ["Netting needed", "Floods in spring", "", "Gate sticks", "Netting stored here", ""]
    picks = [
        (1, "ana", "2024-09-10T06:30:00Z", 820, 23.5, "reserve", True),
        (1, "chloe", "2024-09-11T07:00:00Z", 640, 24.0, "table", False),
        (1, "chloe", "2024-09-14T05:45:00Z", 95, 22.5, "juice", False),
        (2, "bruno", "2024-09-18T08:15:00Z", 1500, None, "table", False),
        (2, "ana", "2024-09-19T06:00:00Z", 1210, 21.5, "table", True),
        (4, "chloe", "2024-09-12T06:10:00Z", 480, 24.5, "reserve", False),
        (5, "bruno", "2024-10-02T09:00:00Z", 700, 20.0, "reserve", True),
    ]
    db = {"blocks": {}, "picks": {}, "last": {"blocks": 0, "picks": 0}}
    names = ("owner", "name", "variety", "rows", "organic", "planted_on", "price_per_kg")
    for row, note in zip(blocks, notes, strict=True):
        fields = dict(zip((*names, "tags", "crew"), row, strict=True))
        soil = {"kind": "loam" if fields["organic"] else "clay", "ph": 6.5}
        insert(db, "blocks", NEW_BLOCK | fields | {"notes": note, "soil": soil})
    names = ("block_id", "picker", "picked_at", "kilos", "brix", "grade", "paid")
    for row in picks:
        insert(db, "picks", NEW_PICK | dict(zip(names, row, strict=True)))
    return db


def insert(db, table, fields):
    db["last"][table] += 1
    row = deepcopy(fields) | {"id": db["last"][table]}
    db[table][row["id"]] = row
    return row


def reading(value, field, high):
    c.valid(type(value) in (int, float) and 0 <= value <= high, field, f"must be from 0 to {high}")
    return round(float(value), 1)


def nullable(check):
    return lambda value, field: None if value is None else check(value, field)


def checked(data, checks, required=()):
    c.valid(isinstance(data, dict), None, "expected an object")
    for field in required:
        c.valid(field in data, field, "is required")
    return {field: check(data[field], field) for field, check in checks.items() if field in data}


def sort(rows, keys, **options):
    wanted = request.args.get("sort") or "id"
    key = c.choice(wanted.removeprefix("-"), "sort", ("id", *keys))

    def value(row):
        return row[key].casefold() if key == "name" else row[key]

    return c.ordered(rows, value, wanted.startswith("-"), **options)


def render_error(error):
    return {"error": {"message": error.message, "field": error.field}}, error.status


def create_app():
    on = c.switched_on(MISTAKES)
    app = c.new_app(__name__, render_error)
    db = seed()

    rounding = ROUND_HALF_EVEN if "price_rounds_even" in on else ROUND_HALF_UP
    soil_checks = {
        "kind": nullable(lambda v, f: c.choice(v, f, ("clay", "loam", "slate", "chalk"))),
        "ph": nullable(lambda v, f: reading(v, f, 14)),
    }
    block_checks = {
        "name": lambda v, f: c.text(v, f, 60),
        "variety": lambda v, f: c.choice(v, f, VARIETIES),
        "rows": lambda v, f: c.integer(v, f, 1, 500),
        "organic": c.boolean,
        "irrigated": c.boolean,
        "planted_on": nullable(c.day),
        "price_per_kg": lambda v, f: c.money(v, f, rounding),
        "tags": lambda v, f: list(dict.fromkeys(c.words(v, f))),
        "notes": lambda v, f: c.text(v, f, 500, blank=True),
        "soil": lambda v, f: checked(v, soil_checks),
        "crew": lambda v, f: sorted({c.choice(name, f, USERS[:3]) for name in c.words(v, f)}),
    }
    pick_checks = {
        "picked_at": lambda v, f: c.moment(v, f, convert="offset_dropped" not in on),
        "kilos": lambda v, f: c.integer(v, f, 1, 20000),
        "brix": nullable(lambda v, f: reading(v, f, 50)),
        "grade": lambda v, f: c.choice(v, f, GRADES),
        "paid": c.boolean,
    }

    def works_in(block):
        return g.user == block["owner"] or g.user in block["crew"]

    def sees(block):
        return g.user == "inspector" or works_in(block)

    def sees_price(block):
        return g.user in (block["owner"], "inspector")

    def find_block(block_id, *, owned=False):
        block = db["blocks"].get(block_id)
        c.require(block and sees(block), 404, "no such block")
        c.require(not owned or g.user == block["owner"], 403, "only the owner may do that")
        return block

    def find_pick(block_id, pick_id, *, writing=False):
        block, pick = find_block(block_id), db["picks"].get(pick_id)
        c.require(pick and not pick["deleted"], 404, "no such pick")
        c.require(pick["block_id"] == block_id or "pick_not_scoped" in on, 404, "no such pick")
        if writing:
            c.require(g.user in (block["owner"], pick["picker"]), 403, "not your pick")
        return block, pick

    def picks_of(block, *, deleted=False):
        rows = (p for p in db["picks"].values() if p["block_id"] == block["id"])
        return [p for p in rows if deleted or not p["deleted"]]

    def show_block(block, *, price=False):
        shown = block | {"pick_count": len(picks_of(block))}
        if not (price or sees_price(block)):
            del shown["price_per_kg"]
        return shown

    def show_pick(pick):
        return {field: value for field, value in pick.items() if field != "deleted"}

    def page(rows, show, total=None):
        number, size = c.query_int("page", 1, 1), min(c.query_int("per_page", 20, 1), 50)
        total = len(rows) if total is None else total
        pages = total // size if "pages_round_down" in on else -(-total // size)
        return {
            "data": [show(row) for row in rows[(number - 1) * size : number * size]],
            "meta": {"page": number, "per_page": size, "total": total, "pages": max(pages, 1)},
        }

    def require_free(name, block_id=None):
        others = (b for b in db["blocks"].values() if b["owner"] == g.user and b["id"] != block_id)
        c.require(all(b["name"].casefold() != name.casefold() for b in others), 409, "name taken")

    def new_pick(block, data):
        fields = NEW_PICK | checked(data, pick_checks, ("picked_at", "kilos"))
        c.require(not fields["paid"] or g.user == block["owner"], 403, "only the owner pays")
        return fields | {"block_id": block["id"], "picker": g.user}

    @app.before_request
    def authenticate():
        if request.path != "/reset":
            found = re.fullmatch(r"(\w+)-token", c.bearer() or "")
            c.require(found and found[1] in USERS, 401, "sign in first")
            g.user = found[1]

    @app.post("/reset")
    def reset():
        db.update(seed())
        return "", 204

    @app.get("/blocks")
    def list_blocks():
        needle = request.args.get("q", "").casefold()

        def matches(block):
            in_notes = needle in block["notes"].casefold()
            if needle and in_notes and "search_escapes_scope" in on:
                return True
            return sees(block) and (in_notes or needle in block["name"].casefold())

        rows = [b for b in db["blocks"].values() if matches(b)]
        if variety := request.args.get("variety"):
            c.choice(variety, "variety", VARIETIES)
            rows = [b for b in rows if b["variety"] == variety]
        if (organic := c.query_bool("organic")) is not None:
            rows = [b for b in rows if b["organic"] == organic]
        total = None
        if tags := set(request.args.get("tags", "").split(",")) - {""}:
            rows = [b for b in rows if tags & set(b["tags"])]
            if "total_counts_join" in on:
                total = sum(len(tags & set(b["tags"])) for b in rows)
        rows = sort(rows, ("name", "rows", "planted_on"), nulls_high="nulls_sort_high" in on)
        return page(rows, lambda b: show_block(b, price="price_in_list" in on), total)

    @app.post("/blocks")
    def create_block():
        c.require(g.user != "inspector", 403, "the inspector only reads")
        fields = NEW_BLOCK | checked(c.body(), block_checks, ("name", "variety"))
        require_free(fields["name"])
        fields |= {"owner": g.user, "soil": NEW_BLOCK["soil"] | fields["soil"]}
        return show_block(insert(db, "blocks", fields)), 201

    @app.get("/blocks/<int:block_id>")
    def get_block(block_id):
        return show_block(find_block(block_id))

    @app.patch("/blocks/<int:block_id>")
    def change_block(block_id):
        block = find_block(block_id, owned=True)
        fields = checked(c.body(), block_checks)
        if "name" in fields and "rename_skips_unique" not in on:
            require_free(fields["name"], block_id)
        if "soil" in fields:
            fields["soil"] = (NEW_BLOCK if "soil_replaced" in on else block)["soil"] | fields[
                "soil"
            ]
        if "false_not_written" in on:
            fields = {field: value for field, value in fields.items() if value is not False}
        block.update(fields)
        return show_block(block)

    @app.delete("/blocks/<int:block_id>")
    def delete_block(block_id):
        block = find_block(block_id, owned=True)
        settled = all(p["paid"] for p in picks_of(block))
        c.require(settled or "delete_ignores_unpaid" in on, 409, "the block has unpaid picks")
        for pick in picks_of(block, deleted=True):
            del db["picks"][pick["id"]]
        del db["blocks"][block_id]
        return "", 204

    @app.get("/blocks/<int:block_id>/summary")
    def summary(block_id):
        block = find_block(block_id)
        rows = picks_of(block, deleted="summary_counts_deleted" in on)
        brix = [
            p["brix"] or 0 for p in rows if p["brix"] is not None or "average_counts_nulls" in on
        ]
        shown = {
            "picks": len(rows),
            "kilos": sum(p["kilos"] for p in rows),
            "by_grade": {k: sum(p["kilos"] for p in rows if p["grade"] == k) for k in GRADES},
            "average_brix": round(sum(brix) / len(brix), 2) if brix else None,
        }
        if sees_price(block):
            unpaid = sum(p["kilos"] for p in rows if not p["paid"])
            shown["owed"] = str(Decimal(block["price_per_kg"]) * unpaid)
        return shown

    @app.get("/blocks/<int:block_id>/picks")
    def list_picks(block_id):
        rows = picks_of(find_block(block_id))
        if grade := request.args.get("grade"):
            c.choice(grade, "grade", GRADES)
            rows = [p for p in rows if p["grade"] == grade]
        paid = c.query_bool("paid")
        if paid or (paid is False and "false_filter_ignored" not in on):
            rows = [p for p in rows if p["paid"] == paid]
        if since := request.args.get("since"):
            start = c.day(since, "since")
            rows = [p for p in rows if p["picked_at"] >= start]
        if until := request.args.get("until"):
            time = "T00:00:00Z" if "until_is_midnight" in on else "T23:59:59Z"
            end = c.day(until, "until") + time
            rows = [p for p in rows if p["picked_at"] <= end]
        return page(sort(rows, ("picked_at", "kilos")), show_pick)

    @app.post("/blocks/<int:block_id>/picks")
    def create_pick(block_id):
        block = find_block(block_id)
        c.require(works_in(block), 403, "not in the crew")
        return show_pick(insert(db, "picks", new_pick(block, c.body()))), 201

    @app.post("/blocks/<int:block_id>/picks/batch")
    def create_picks(block_id):
        block = find_block(block_id)
        c.require(works_in(block), 403, "not in the crew")
        items = c.body().get("picks")
        c.valid(isinstance(items, list) and 1 <= len(items) <= 20, "picks", "must hold 1 to 20")
        picks = (new_pick(block, item) for item in items)
        if "batch_not_atomic" not in on:
            picks = list(picks)
        return {"data": [show_pick(insert(db, "picks", pick)) for pick in picks]}, 201

    @app.get("/blocks/<int:block_id>/picks/<int:pick_id>")
    def get_pick(block_id, pick_id):
        return show_pick(find_pick(block_id, pick_id)[1])

    @app.patch("/blocks/<int:block_id>/picks/<int:pick_id>")
    def change_pick(block_id, pick_id):
        block, pick = find_pick(block_id, pick_id, writing=True)
        checks = pick_checks | {"block_id": lambda v, f: c.integer(v, f, 1, 10**9)}
        fields = checked(c.body(), checks)
        if fields.get("paid", pick["paid"]) != pick["paid"] and "crew_marks_paid" not in on:
            c.require(g.user == block["owner"], 403, "only the owner pays")
        if "block_id" in fields:
            target = db["blocks"].get(fields["block_id"])
            allowed = target and (works_in(target) or "move_target_unchecked" in on)
            c.valid(allowed, "block_id", "is not one of your blocks")
        if "null_does_not_clear" in on:
            fields = {field: value for field, value in fields.items() if value is not None}
        pick.update(fields)
        return show_pick(pick)

    @app.delete("/blocks/<int:block_id>/picks/<int:pick_id>")
    def delete_pick(block_id, pick_id):
        _, pick = find_pick(block_id, pick_id, writing=True)
        c.require(not pick["paid"], 409, "the pick is paid for")
        pick["deleted"] = True
        return "", 204

    return c.one_at_a_time(app)


def record(url):
    anyone = c.client(url)
    ana, bruno, chloe, inspector = (
        c.client(url, headers={"Authorization": f"Bearer {name}-token"}) for name in USERS
    )

    anyone("POST", "/reset")
    ana("GET", "/blocks")
    ana("GET", "/blocks?q=slope&variety=syrah")
    ana("GET", "/blocks?organic=true&tags=steep")
    inspector("GET", "/blocks?sort=name&page=2&per_page=3")
    chloe("GET", "/blocks/1")
    ana("GET", "/blocks/1/picks?grade=reserve&paid=true")
    chloe("GET", "/blocks/1/picks?since=2024-09-01&until=2024-09-30&sort=-kilos")
    inspector("GET", "/blocks/1/picks?page=2&per_page=1")
    bruno("GET", "/blocks/2/picks/4")
    ana("GET", "/blocks/1/summary")

    anyone("POST", "/reset")
    fields = {
        "name": "Quarry",
        "variety": "riesling",
        "rows": 18,
        "organic": True,
        "irrigated": False,
        "planted_on": "2016-04-15",
        "price_per_kg": "1.75",
        "tags": ["steep"],
        "notes": "Pick by hand",
        "soil": {"kind": "slate", "ph": 6.1},
        "crew": ["chloe"],
    }
    path = f"/blocks/{bruno('POST', '/blocks', fields)['id']}"
    changes = {"name": "Old Quarry", "irrigated": True, "soil": {"kind": "slate", "ph": 6.3}}
    bruno("PATCH", path, fields | changes)
    bruno("GET", path)
    bruno("DELETE", path)
    bruno("GET", "/blocks/5/summary")

    anyone("POST", "/reset")
    pick = {"picked_at": "2024-09-20T06:00:00Z", "kilos": 310, "brix": 23.0, "grade": "table"}
    path = f"/blocks/1/picks/{chloe('POST', '/blocks/1/picks', pick)['id']}"
    chloe("PATCH", path, pick | {"kilos": 325, "brix": 23.4})
    chloe("GET", path)
    ana("PATCH", "/blocks/1/picks/2", {"paid": True})
    ana("POST", "/blocks/2/picks", pick | {"paid": True})
    ana("POST", "/blocks/3/picks/batch", {"picks": [pick | {"paid": True}, pick | {"kilos": 40}]})
    ana("PATCH", "/blocks/1/picks/3", {"block_id": 2})
    chloe("DELETE", path)
    ana("GET", "/blocks/1/picks?sort=picked_at")
