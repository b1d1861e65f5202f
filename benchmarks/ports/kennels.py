"""Boarding kennels: fixed tokens, page/per_page, `sort=-x`, data and meta, PATCH, integer ids.

Kinds taken from public reports: where NULL sorts in PostgreSQL (grafana/grafana 46463), a null
that does not clear a field (gombit-dev/gombit 147), false lost in an update
(buildkite/go-buildkite 208) and soft-deleted rows that one query forgets to leave out
(8monkey-ai/hebo-platform 317). The rest are common experience.
"""

from datetime import date
from decimal import Decimal
from types import SimpleNamespace

from flask import request

from . import _common as c

MISTAKES = {
    "vaccination_parent_unchecked": "A vaccination can be deleted through any dog's address.",
    "owner_filter_replaces_scope": "owner_id replaces the limit to a customer's own dogs.",
    "keeper_edits_runs": "Changing a run needs any member of staff, not the manager.",
    "stay_for_anothers_dog": "A customer can book a stay for somebody else's dog.",
    "staff_note_in_list": "The list of stays shows the staff's note to customers.",
    "search_wildcards": "% and _ in a search are wildcards.",
    "unknown_birthday_sorts_high": "Dogs without a birthday sort last, not first.",
    "total_counts_deleted": "The total of dogs counts deleted ones.",
    "false_filter_ignored": "neutered=false is taken for no filter.",
    "period_needs_whole_stay": "from and to leave out stays that only overlap the period.",
    "rate_sorts_as_text": "Nightly rates are sorted as text.",
    "breed_case_sensitive": "The breed filter must match in case.",
    "patch_null_ignored": "A null in a dog's PATCH leaves the old value.",
    "patch_false_ignored": "A run cannot be changed to unheated.",
    "deleted_dog_keeps_chip": "A deleted dog's microchip number still counts as taken.",
    "changeover_day_conflicts": "A stay cannot begin on the day that the one before ends.",
    "drop_off_offset_dropped": "The offset of a drop-off time is dropped, not converted.",
    "name_length_in_bytes": "The length of a dog's name is counted in bytes.",
    "delete_leaves_stays": "Deleting a dog does not cancel its booked stays.",
    "new_dates_keep_price": "Changing a stay's dates does not work out its price again.",
}

USERS = {
    "mara-token": {"id": 1, "name": "Mara", "role": "manager"},
    "kit-token": {"id": 2, "name": "Kit", "role": "keeper"},
    "olga-token": {"id": 3, "name": "Olga", "role": "customer"},
    "pavel-token": {"id": 4, "name": "Pavel", "role": "customer"},
}
STAFF = ("manager", "keeper")
SIZES = ("small", "medium", "large")
STATUSES = ("booked", "checked_in", "cancelled")
DOG = dict.fromkeys(("breed", "born_on", "microchip", "diet")) | {"neutered": False}
STAY = {"drop_off_at": None, "staff_note": None}


def _table(columns, rows, defaults=()):
    return {
        n: {**dict(defaults), "id": n, **dict(zip(columns.split(), row, strict=True))}
        for n, row in enumerate(rows, 1)
    }


def _seed():
    runs = [
        ("Orchard", "small", "24.00", True),
        ("Meadow", "medium", "31.50", False),
        ("Barn", "large", "42.00", True),
    ]
    dogs = [
        (3, "Biscuit", "Beagle", "2019-04-12", "900100000000001", True),
        (3, "Juno", "Whippet", "2021-09-30", "900100000000002", False),
        (4, "Rex", "Beagle", "2017-01-05", "900100000000003", True),
        (4, "Pepper", None, None, None, False),
        (4, "Moss", "Border Collie", "2022-06-18", "900100000000005", True),
    ]
    shots = [(1, "Rabies", "2030-02-01"), (1, "Parvo", "2030-02-15"), (3, "Rabies", "2030-03-10")]
    stays = [
        (1, 1, "2030-07-01", "2030-07-05", "booked", "96.00", "Nervous at night."),
        (3, 2, "2030-07-03", "2030-07-10", "booked", "220.50", None),
        (2, 1, "2030-08-10", "2030-08-12", "cancelled", "48.00", None),
        (5, 3, "2030-06-20", "2030-06-23", "checked_in", "126.00", "Pulls on the lead."),
    ]
    return {
        "runs": _table("name size nightly_rate heated", runs),
        "dogs": _table("owner_id name breed born_on microchip neutered", dogs, DOG),
        "vaccinations": _table("dog_id vaccine given_on", shots),
        "stays": _table("dog_id run_id starts_on ends_on status price staff_note", stays, STAY),
        "deleted": set(),
        "serial": 20,
    }


def create_app():
    on = c.switched_on(MISTAKES)
    db = SimpleNamespace(**_seed())
    app = c.new_app(
        __name__, lambda e: ({"error": {"message": e.message, "field": e.field}}, e.status)
    )
    name_size = (lambda v: len(v.encode(errors="replace"))) if "name_length_in_bytes" in on else len
    run_checks = {
        "name": lambda v, f: c.text(v, f, 40),
        "size": lambda v, f: c.choice(v, f, SIZES),
        "nightly_rate": c.money,
        "heated": c.boolean,
    }
    dog_checks = {
        "name": lambda v, f: c.text(v, f, 30, size=name_size),
        "breed": lambda v, f: c.text(v, f, 60),
        "born_on": c.day,
        "microchip": lambda v, f: c.text(v, f, 40),
        "diet": lambda v, f: c.text(v, f, 500, blank=True),
        "neutered": c.boolean,
    }
    stay_checks = {
        "run_id": lambda v, f: c.integer(v, f, 1, 10**9),
        "starts_on": c.day,
        "ends_on": c.day,
        "drop_off_at": lambda v, f: c.moment(v, f, convert="drop_off_offset_dropped" not in on),
        "staff_note": lambda v, f: c.text(v, f, 500, blank=True),
    }

    def me(*roles):
        user = USERS.get(c.bearer())
        c.require(user, 401, "unauthenticated")
        c.require(not roles or user["role"] in roles, 403, "forbidden")
        return user

    def staff():
        return me()["role"] in STAFF

    def fields(checks, defaults, *, partial=False):
        data, new = c.body(), {} if partial else dict(defaults)
        for name, check in checks.items():
            if name in data or not (partial or name in defaults):
                cleared = data.get(name) is None and defaults.get(name, "") is None
                new[name] = None if cleared else check(data.get(name), name)
        return new

    def insert(table, row):
        db.serial += 1
        table[db.serial] = {**row, "id": db.serial}
        return table[db.serial]

    def listing(rows, keys, *, nulls_high=False, extra=0):
        sort = request.args.get("sort") or "id"
        keys = {"id": lambda r: r["id"], **keys}
        key = keys[c.choice(sort.removeprefix("-"), "sort", keys)]
        rows = c.ordered(rows, key, sort.startswith("-"), nulls_high=nulls_high)
        page, size = c.query_int("page", 1, 1), min(c.query_int("per_page", 20, 1), 50)
        meta = {"page": page, "per_page": size, "total": len(rows) + extra}
        return {"data": rows[(page - 1) * size : page * size], "meta": meta}

    def mine(dog):
        return staff() or dog["owner_id"] == me()["id"]

    def find_dog(key):
        me()
        dog = db.dogs.get(key)
        c.require(dog and key not in db.deleted and mine(dog), 404, "no such dog")
        return dog

    def find_stay(key):
        me()
        stay = db.stays.get(key)
        c.require(stay and mine(db.dogs[stay["dog_id"]]), 404, "no such stay")
        return stay

    def shown(stay):
        return {k: v for k, v in stay.items() if k != "staff_note" or staff()}

    def check_run_name(name, key=None):
        others = [r["name"].lower() for r in db.runs.values() if r["id"] != key]
        c.require(name.lower() not in others, 409, "is taken", "name")

    def check_chip(chip, key=None):
        ignored = {key} if "deleted_dog_keeps_chip" in on else {key, *db.deleted}
        others = [d["microchip"] for d in db.dogs.values() if d["id"] not in ignored]
        c.require(chip is None or chip not in others, 409, "is taken", "microchip")

    def quote(stay):
        """Check that the run is free, and give the price."""
        start, end = stay["starts_on"], stay["ends_on"]
        c.valid(stay["run_id"] in db.runs, "run_id", "does not exist")
        c.valid(start < end, "ends_on", "must be after the start")
        for other in db.stays.values():
            if other["id"] == stay.get("id") or other["status"] == "cancelled":
                continue
            clash = start < other["ends_on"] and other["starts_on"] < end
            clash |= "changeover_day_conflicts" in on and start == other["ends_on"]
            c.require(not clash or other["run_id"] != stay["run_id"], 409, "the run is taken")
        nights = (date.fromisoformat(end) - date.fromisoformat(start)).days
        return str(Decimal(db.runs[stay["run_id"]]["nightly_rate"]) * nights)

    @app.post("/reset")
    def reset():
        vars(db).update(_seed())
        return "", 204

    @app.get("/runs")
    def runs():
        me()
        rows = list(db.runs.values())
        if size := request.args.get("size"):
            c.choice(size, "size", SIZES)
            rows = [r for r in rows if r["size"] == size]
        number = str if "rate_sorts_as_text" in on else Decimal
        keys = {
            "name": lambda r: r["name"].lower(),
            "nightly_rate": lambda r: number(r["nightly_rate"]),
        }
        return listing(rows, keys)

    @app.post("/runs")
    def create_run():
        me("manager")
        new = fields(run_checks, {"heated": False})
        check_run_name(new["name"])
        return {"data": insert(db.runs, new)}, 201

    @app.patch("/runs/<int:key>")
    def update_run(key):
        me(*(STAFF if "keeper_edits_runs" in on else ["manager"]))
        c.require(key in db.runs, 404, "no such run")
        new = fields(run_checks, {}, partial=True)
        check_run_name(new.get("name", ""), key)
        if "patch_false_ignored" in on:
            new = {k: v for k, v in new.items() if v is not False}
        db.runs[key].update(new)
        return {"data": db.runs[key]}

    @app.get("/dogs")
    def dogs():
        rows = [d for d in db.dogs.values() if mine(d)]
        if (owner := c.query_int("owner_id", None)) is not None:
            scope = db.dogs.values() if "owner_filter_replaces_scope" in on else rows
            rows = [d for d in scope if d["owner_id"] == owner]
        if breed := request.args.get("breed"):
            fold = str if "breed_case_sensitive" in on else str.lower
            rows = [d for d in rows if fold(d["breed"] or "") == fold(breed)]
        neutered = c.query_bool("neutered")
        if neutered or (neutered is False and "false_filter_ignored" not in on):
            rows = [d for d in rows if d["neutered"] == neutered]
        if query := request.args.get("q", "").lower():
            match = c.like if "search_wildcards" in on else lambda part, whole: part in whole
            rows = [d for d in rows if match(query, d["name"].lower())]
        kept = [d for d in rows if d["id"] not in db.deleted]
        return listing(
            kept,
            {"name": lambda d: d["name"].lower(), "born_on": lambda d: d["born_on"]},
            nulls_high="unknown_birthday_sorts_high" in on,
            extra=len(rows) - len(kept) if "total_counts_deleted" in on else 0,
        )

    @app.post("/dogs")
    def create_dog():
        new = {"owner_id": me()["id"], **fields(dog_checks, DOG)}
        check_chip(new["microchip"])
        return {"data": insert(db.dogs, new)}, 201

    @app.get("/dogs/<int:key>")
    def show_dog(key):
        return {"data": find_dog(key)}

    @app.patch("/dogs/<int:key>")
    def update_dog(key):
        dog, new = find_dog(key), fields(dog_checks, DOG, partial=True)
        check_chip(new.get("microchip"), key)
        if "patch_null_ignored" in on:
            new = {k: v for k, v in new.items() if v is not None}
        dog.update(new)
        return {"data": dog}

    @app.delete("/dogs/<int:key>")
    def delete_dog(key):
        find_dog(key)
        me("manager", "customer")
        its = [s for s in db.stays.values() if s["dog_id"] == key]
        c.require(all(s["status"] != "checked_in" for s in its), 409, "the dog is boarding")
        if "delete_leaves_stays" not in on:
            for stay in its:
                stay["status"] = "cancelled"
        db.deleted.add(key)
        return "", 204

    @app.get("/dogs/<int:key>/vaccinations")
    def vaccinations(key):
        find_dog(key)
        rows = [v for v in db.vaccinations.values() if v["dog_id"] == key]
        return listing(rows, {"given_on": lambda v: v["given_on"]})

    @app.post("/dogs/<int:key>/vaccinations")
    def create_vaccination(key):
        find_dog(key)
        new = fields({"vaccine": lambda v, f: c.text(v, f, 60), "given_on": c.day}, {})
        return {"data": insert(db.vaccinations, {**new, "dog_id": key})}, 201

    @app.delete("/dogs/<int:key>/vaccinations/<int:shot>")
    def delete_vaccination(key, shot):
        find_dog(key)
        found, unchecked = db.vaccinations.get(shot), "vaccination_parent_unchecked" in on
        c.require(found and (unchecked or found["dog_id"] == key), 404, "no such vaccination")
        del db.vaccinations[shot]
        return "", 204

    @app.get("/stays")
    def stays():
        rows, args = [s for s in db.stays.values() if mine(db.dogs[s["dog_id"]])], request.args
        if status := args.get("status"):
            c.choice(status, "status", STATUSES)
            rows = [s for s in rows if s["status"] == status]
        whole = "period_needs_whole_stay" in on
        if first := args.get("from") and c.day(args["from"], "from"):
            rows = [s for s in rows if s["starts_on" if whole else "ends_on"] >= first]
        if last := args.get("to") and c.day(args["to"], "to"):
            rows = [s for s in rows if s["ends_on" if whole else "starts_on"] <= last]
        if "staff_note_in_list" not in on:
            rows = [shown(s) for s in rows]
        keys = {"starts_on": lambda s: s["starts_on"], "price": lambda s: Decimal(s["price"])}
        return listing(rows, keys)

    @app.post("/stays")
    def create_stay():
        me()
        new = fields({**stay_checks, "dog_id": stay_checks["run_id"]}, STAY)
        c.require(staff() or new["staff_note"] is None, 403, "forbidden", "staff_note")
        dog = None if new["dog_id"] in db.deleted else db.dogs.get(new["dog_id"])
        c.valid(dog and (mine(dog) or "stay_for_anothers_dog" in on), "dog_id", "does not exist")
        new.update(price=quote(new), status="booked")
        return {"data": shown(insert(db.stays, new))}, 201

    @app.get("/stays/<int:key>")
    def show_stay(key):
        return {"data": shown(find_stay(key))}

    @app.patch("/stays/<int:key>")
    def update_stay(key):
        stay, new = find_stay(key), fields(stay_checks, STAY, partial=True)
        c.require(staff() or "staff_note" not in new, 403, "forbidden", "staff_note")
        c.require(stay["status"] != "cancelled", 409, "the stay is cancelled")
        if moved := {k for k in ("run_id", "starts_on", "ends_on") if k in new}:
            price = quote({**stay, **new})
            if "run_id" in moved or "new_dates_keep_price" not in on:
                new["price"] = price
        stay.update(new)
        return {"data": shown(stay)}

    def advance(stay, status):
        c.require(stay["status"] == "booked", 409, f"the stay is {stay['status']}")
        stay["status"] = status
        return {"data": shown(stay)}

    @app.post("/stays/<int:key>/check-in")
    def check_in(key):
        me(*STAFF)
        return advance(find_stay(key), "checked_in")

    @app.post("/stays/<int:key>/cancel")
    def cancel(key):
        return advance(find_stay(key), "cancelled")

    return c.one_at_a_time(app)


def record(url):
    anyone = c.client(url)
    mara, kit, olga, pavel = (
        c.client(url, headers={"Authorization": f"Bearer {token}"}) for token in USERS
    )

    anyone("POST", "/reset")
    kit("GET", "/dogs?sort=name&page=2&per_page=2")
    kit("GET", "/dogs?breed=Beagle&sort=-born_on")
    kit("GET", "/dogs?owner_id=4&neutered=true")
    kit("GET", "/dogs?q=bis")
    kit("GET", "/dogs/1/vaccinations?sort=-given_on")
    kit("GET", "/stays?from=2030-06-28&to=2030-07-31&sort=starts_on")
    kit("PATCH", "/stays/2", {"staff_note": "Brings his own bed."})
    kit("POST", "/stays/2/check-in")
    kit("GET", "/stays?status=checked_in&sort=-price")

    anyone("POST", "/reset")
    new = {
        "name": "Waffle",
        "breed": "Dachshund",
        "born_on": "2023-02-14",
        "microchip": "900100000000077",
        "diet": "Dry food twice a day.",
        "neutered": True,
    }
    dog = olga("POST", "/dogs", new)["data"]["id"]
    olga("PATCH", f"/dogs/{dog}", {"diet": "Wet food in the evening."})
    olga("GET", f"/dogs/{dog}")
    olga("GET", "/dogs")
    path = f"/dogs/{dog}/vaccinations"
    shot = olga("POST", path, {"vaccine": "Kennel cough", "given_on": "2030-05-02"})["data"]
    olga("GET", path)
    olga("GET", "/runs?size=small")
    booking = {"dog_id": dog, "run_id": 1, "starts_on": "2030-09-02", "ends_on": "2030-09-06"}
    stay = olga("POST", "/stays", {**booking, "drop_off_at": "2030-09-02T09:30:00Z"})["data"]["id"]
    olga("PATCH", f"/stays/{stay}", {"run_id": 2, "ends_on": "2030-09-07"})
    olga("GET", f"/stays/{stay}")
    olga("POST", f"/stays/{stay}/cancel")
    olga("DELETE", f"{path}/{shot['id']}")
    olga("DELETE", f"/dogs/{dog}")

    anyone("POST", "/reset")
    new = {"name": "Paddock", "size": "large", "nightly_rate": "45.00", "heated": False}
    run = mara("POST", "/runs", new)["data"]["id"]
    mara("PATCH", f"/runs/{run}", {"nightly_rate": "48.50", "heated": True})
    mara("GET", "/runs?sort=-nightly_rate")
    pavel("GET", "/runs?sort=name")
    pavel("GET", "/dogs")
    pavel("POST", "/stays", {**booking, "dog_id": 4, "run_id": run})
    mara("GET", "/stays")
