"""A fleet of vans: fixed tokens, page/per_page, `sort=-x`, data and meta, PATCH, integer ids.

Kinds taken from public reports: totals that count rows which the list hides, uniqueness and
letter case after a change of database, the place of NULLs in a sort, and a PATCH that skips
null or zero. The rest are common experience.
"""

from decimal import ROUND_HALF_UP, Decimal
from types import SimpleNamespace

from flask import request

from . import _common as c

MISTAKES = {
    "list_shows_lease_to_drivers": "The list of vans shows drivers the lease that a van hides.",
    "dispatcher_edits_any_depot": "A dispatcher can change a van of another depot.",
    "trip_parent_unchecked": "A trip is found under a van that it does not belong to.",
    "driver_logs_for_another": "A driver can log a trip in someone else's name.",
    "total_counts_deleted": "The total of the list counts deleted vans.",
    "search_wildcards": "% and _ in a search are wildcards.",
    "false_filter_ignored": "electric=false filters nothing.",
    "nulls_sort_high": "Vans without an inspection date sort last, not first.",
    "lease_sorts_as_text": "The lease sorts as text, so 1000 comes before 400.",
    "past_last_page_404": "A page past the last gives 404, not an empty list.",
    "until_drops_last_day": "`until` means the midnight that starts the day.",
    "summary_drops_empty_depots": "An inner join leaves depots without vans out of the summary.",
    "plate_unique_by_case": "Plates that differ only in case are both accepted.",
    "deleted_plate_stays_taken": "The plate of a deleted van cannot be used again.",
    "patch_null_ignored": "Null in a PATCH of a van does not clear the field.",
    "patch_zero_ignored": "Zero in a PATCH of a trip leaves the old distance.",
    "offset_dropped": "The zone of a trip's start is dropped, not converted.",
    "tolls_rounded_as_float": "Tolls are rounded as a binary float.",
    "nickname_length_in_bytes": "The limit on a nickname counts bytes.",
    "delete_trip_keeps_odometer": "Deleting a trip leaves its distance on the odometer.",
}

USERS = {
    "mara": {"name": "mara", "role": "manager", "depot_id": None},
    "dev": {"name": "dev", "role": "dispatcher", "depot_id": 1},
    "lena": {"name": "lena", "role": "driver", "depot_id": 1},
    "tomas": {"name": "tomas", "role": "driver", "depot_id": 2},
}
TOKENS = {f"{name}-token": user for name, user in USERS.items()}
VAN_DEFAULTS = {"nickname": None, "electric": False, "lease": "0.00", "inspection_due": None}
TRIP_DEFAULTS = {"tolls": "0.00", "purpose": None}


def _table(columns, rows):
    names = ("id", *columns.split())
    return {n: dict(zip(names, (n, *row), strict=True)) for n, row in enumerate(rows, 1)}


def _seed():
    depots = _table("name city", [("North yard", "Leeds"), ("Harbour", "Hull")])
    vans = _table(
        "depot_id plate model nickname electric lease inspection_due odometer",
        [
            (1, "LD21 KPA", "Transit", "Big blue", False, "420.00", "2025-03-14", 48200),
            (1, "LD23 EVX", "Kangoo", None, True, "385.50", "2025-09-02", 9100),
            (2, "HU19 RTB", "Sprinter", "Old faithful", False, "510.00", None, 131400),
            (2, "HU22 MNC", "Transit", None, False, "420.00", "2025-01-20", 36750),
            (1, "LD24 ZEE", "Vivaro", "Sparky", True, "640.00", "2026-02-11", 2300),
        ],
    )
    trips = _table(
        "van_id driver started_at km tolls purpose",
        [
            (1, "lena", "2024-05-06T07:30:00Z", 84, "0.00", "Morning parcels"),
            (1, "lena", "2024-05-08T13:10:00Z", 142, "6.40", "Furniture to York"),
            (1, "dev", "2024-05-13T09:00:00Z", 12, "0.00", None),
            (3, "tomas", "2024-05-07T06:45:00Z", 210, "3.00", "Ferry freight"),
        ],
    )
    return {"depots": depots, "vans": vans, "trips": trips, "deleted": {}, "serial": 10}


def create_app():
    on = c.switched_on(MISTAKES)
    db = SimpleNamespace(**_seed())
    app = c.new_app(
        __name__, lambda e: ({"error": {"message": e.message, "param": e.field}}, e.status)
    )

    def depot_id(value, field):
        c.valid(type(value) is int and value in db.depots, field, "is not a depot")
        return value

    def nickname(value, field):
        if "nickname_length_in_bytes" in on:
            return c.text(value, field, 20, size=lambda s: len(s.encode(errors="replace")))
        return c.text(value, field, 20)

    def tolls(value, field):
        exact = c.money(value, field)
        return f"{float(value):.2f}" if "tolls_rounded_as_float" in on else exact

    van_checks = {
        "depot_id": depot_id,
        "plate": lambda v, f: c.text(v, f, 24),
        "model": lambda v, f: c.text(v, f, 60),
        "odometer": lambda v, f: c.integer(v, f, 0, 2_000_000),
        "nickname": nickname,
        "electric": c.boolean,
        "lease": c.money,
        "inspection_due": c.day,
    }
    trip_checks = {
        "started_at": lambda v, f: c.moment(v, f, convert="offset_dropped" not in on),
        "km": lambda v, f: c.integer(v, f, 0, 5000),
        "tolls": tolls,
        "purpose": lambda v, f: c.text(v, f, 200),
    }

    def fields(checks, defaults, *, partial=False):
        data, new = c.body(), {}
        for name, check in checks.items():
            if name not in data and partial:
                continue
            if name not in data and name in defaults:
                new[name] = defaults[name]
            elif data.get(name) is None and defaults.get(name, "required") is None:
                new[name] = None
            else:
                new[name] = check(data.get(name), name)
        return new

    def insert(table, row):
        db.serial += 1
        table[db.serial] = {"id": db.serial, **row}
        return table[db.serial]

    def me(*roles):
        user = TOKENS.get(c.bearer())
        c.require(user, 401, "a valid token is required")
        c.require(not roles or user["role"] in roles, 403, "your role does not allow this")
        return user

    def works_at(depot):
        c.require(me()["depot_id"] in (None, depot), 403, "this belongs to another depot")

    def find_van(key):
        me()
        c.require(key in db.vans, 404, "no such van")
        return db.vans[key]

    def own_trip(key, trip_id):
        works_at(find_van(key)["depot_id"])
        trip = db.trips.get(trip_id)
        belongs = trip and (trip["van_id"] == key or "trip_parent_unchecked" in on)
        c.require(belongs, 404, "no such trip")
        allowed = me()["role"] != "driver" or trip["driver"] == me()["name"]
        c.require(allowed, 403, "this is another driver's trip")
        return trip

    def plate_free(plate, van=None):
        fold = str if "plate_unique_by_case" in on else str.upper
        others = [v for v in db.vans.values() if v is not van]
        if "deleted_plate_stays_taken" in on:
            others += db.deleted.values()
        c.require(all(fold(v["plate"]) != fold(plate) for v in others), 409, "is taken", "plate")

    def shown(van):
        return {k: v for k, v in van.items() if k != "lease" or me()["role"] != "driver"}

    def listed(rows, keys, default, show=dict, total=None):
        sort = request.args.get("sort") or default
        key = keys[c.choice(sort.removeprefix("-"), "sort", keys)]
        rows = c.ordered(rows, key, sort.startswith("-"), nulls_high="nulls_sort_high" in on)
        page, size = c.query_int("page", 1, 1), min(c.query_int("per_page", 20, 1), 50)
        part = rows[(page - 1) * size : page * size]
        c.require(part or page == 1 or "past_last_page_404" not in on, 404, "no such page")
        meta = {"page": page, "per_page": size, "total": len(rows) if total is None else total}
        return {"data": [show(row) for row in part], "meta": meta}

    def filtered(vans):
        rows = list(vans.values())
        if (depot := c.query_int("depot_id", None)) is not None:
            rows = [v for v in rows if v["depot_id"] == depot]
        electric = c.query_bool("electric")
        if electric or (electric is False and "false_filter_ignored" not in on):
            rows = [v for v in rows if v["electric"] == electric]
        if query := request.args.get("q", "").strip().lower():
            match = c.like if "search_wildcards" in on else lambda part, whole: part in whole
            columns = ("plate", "model", "nickname")
            rows = [v for v in rows if any(match(query, (v[k] or "").lower()) for k in columns)]
        return rows

    @app.post("/reset")
    def reset():
        vars(db).update(_seed())
        return "", 204

    @app.get("/api/depots")
    def depots():
        me()
        return listed(db.depots.values(), {"name": lambda d: d["name"].lower()}, "name")

    @app.post("/api/depots")
    def create_depot():
        me("manager")
        new = fields(dict.fromkeys(("name", "city"), lambda v, f: c.text(v, f, 60)), {})
        taken = any(d["name"].lower() == new["name"].lower() for d in db.depots.values())
        c.require(not taken, 409, "is taken", "name")
        return {"data": insert(db.depots, new)}, 201

    @app.delete("/api/depots/<int:key>")
    def delete_depot(key):
        me("manager")
        c.require(key in db.depots, 404, "no such depot")
        c.require(all(v["depot_id"] != key for v in db.vans.values()), 409, "it still has vans")
        del db.depots[key]
        return "", 204

    @app.get("/api/summary")
    def summary():
        me("manager", "dispatcher")
        lines = []
        for key in db.depots:
            vans = [v["id"] for v in db.vans.values() if v["depot_id"] == key]
            if not vans and "summary_drops_empty_depots" in on:
                continue
            trips = [t for t in db.trips.values() if t["van_id"] in vans]
            paid = sum((Decimal(t["tolls"]) for t in trips), Decimal(0))
            paid = str(paid.quantize(Decimal("0.01"), ROUND_HALF_UP))
            km = sum(t["km"] for t in trips)
            lines.append({"depot_id": key, "vans": len(vans), "km": km, "tolls": paid})
        return {"data": lines}

    @app.get("/api/vans")
    def vans():
        keys = {
            "plate": lambda v: v["plate"].upper(),
            "odometer": lambda v: v["odometer"],
            "inspection_due": lambda v: v["inspection_due"],
        }
        if me()["role"] != "driver":
            keys["lease"] = lambda v: (str if "lease_sorts_as_text" in on else Decimal)(v["lease"])
        rows = filtered(db.vans)
        total = len(rows) + (len(filtered(db.deleted)) if "total_counts_deleted" in on else 0)
        show = dict if "list_shows_lease_to_drivers" in on else shown
        return listed(rows, keys, "plate", show, total)

    @app.post("/api/vans")
    def create_van():
        me("manager", "dispatcher")
        new = fields(van_checks, VAN_DEFAULTS)
        works_at(new["depot_id"])
        plate_free(new["plate"])
        return {"data": insert(db.vans, new)}, 201

    @app.get("/api/vans/<int:key>")
    def show_van(key):
        return {"data": shown(find_van(key))}

    @app.patch("/api/vans/<int:key>")
    def change_van(key):
        me("manager", "dispatcher")
        van = find_van(key)
        if "dispatcher_edits_any_depot" not in on:
            works_at(van["depot_id"])
        new = fields(van_checks, VAN_DEFAULTS, partial=True)
        if "plate" in new:
            plate_free(new["plate"], van)
        if "patch_null_ignored" in on:
            new = {k: v for k, v in new.items() if v is not None}
        van.update(new)
        return {"data": van}

    @app.delete("/api/vans/<int:key>")
    def delete_van(key):
        me("manager")
        find_van(key)
        db.deleted[key] = db.vans.pop(key)
        db.trips = {n: t for n, t in db.trips.items() if t["van_id"] != key}
        return "", 204

    @app.get("/api/vans/<int:key>/trips")
    def trips(key):
        works_at(find_van(key)["depot_id"])
        rows, args = [t for t in db.trips.values() if t["van_id"] == key], request.args
        if driver := args.get("driver"):
            rows = [t for t in rows if t["driver"] == driver]
        if args.get("since"):
            since = c.day(args["since"], "since")
            rows = [t for t in rows if t["started_at"] >= since]
        if args.get("until"):
            time = "T00:00:00Z" if "until_drops_last_day" in on else "T23:59:59Z"
            until = c.day(args["until"], "until") + time
            rows = [t for t in rows if t["started_at"] <= until]
        keys = {"started_at": lambda t: t["started_at"], "km": lambda t: t["km"]}
        return listed(rows, keys, "-started_at")

    @app.post("/api/vans/<int:key>/trips")
    def log_trip(key):
        van = find_van(key)
        works_at(van["depot_id"])
        new = fields(trip_checks, TRIP_DEFAULTS)
        driver = c.choice(c.body().get("driver", me()["name"]), "driver", USERS)
        if me()["role"] == "driver" and "driver_logs_for_another" not in on:
            c.require(driver == me()["name"], 403, "drivers log only their own trips")
        van["odometer"] += new["km"]
        return {"data": insert(db.trips, {**new, "van_id": key, "driver": driver})}, 201

    @app.patch("/api/vans/<int:key>/trips/<int:trip_id>")
    def change_trip(key, trip_id):
        trip = own_trip(key, trip_id)
        new = fields(trip_checks, TRIP_DEFAULTS, partial=True)
        if new.get("km") == 0 and "patch_zero_ignored" in on:
            del new["km"]
        db.vans[trip["van_id"]]["odometer"] += new.get("km", trip["km"]) - trip["km"]
        trip.update(new)
        return {"data": trip}

    @app.delete("/api/vans/<int:key>/trips/<int:trip_id>")
    def delete_trip(key, trip_id):
        trip = own_trip(key, trip_id)
        if "delete_trip_keeps_odometer" not in on:
            db.vans[trip["van_id"]]["odometer"] -= trip["km"]
        del db.trips[trip_id]
        return "", 204

    return c.one_at_a_time(app)


def record(url):
    anyone = c.client(url)
    mara, dev, lena, tomas = (
        c.client(url, headers={"Authorization": f"Bearer {token}"}) for token in TOKENS
    )

    anyone("POST", "/reset")
    mara("GET", "/api/depots")
    mara("GET", "/api/vans?page=2&per_page=2")
    mara("GET", "/api/vans?electric=true&sort=-lease")
    mara("GET", "/api/vans?q=transit&sort=odometer")
    dev("GET", "/api/vans?depot_id=1&sort=inspection_due")
    dev("GET", "/api/vans/1/trips?since=2024-05-01&until=2024-05-10")
    dev("GET", "/api/vans/1/trips?driver=lena&sort=-km")
    mara("GET", "/api/summary")

    anyone("POST", "/reset")
    van = {
        "depot_id": 1,
        "plate": "LD24 NEW",
        "model": "Berlingo",
        "nickname": "Little one",
        "electric": True,
        "lease": "399.00",
        "inspection_due": "2026-06-30",
        "odometer": 40,
    }
    path = f"/api/vans/{dev('POST', '/api/vans', van)['data']['id']}"
    dev("PATCH", path, {"nickname": "Pocket", "inspection_due": "2026-07-15"})
    trip = {"started_at": "2024-06-03T08:15:00Z", "km": 56, "tolls": "2.50", "purpose": "Flowers"}
    logged = lena("POST", f"{path}/trips", trip)["data"]["id"]
    lena("PATCH", f"{path}/trips/{logged}", {"km": 58, "tolls": "3.20"})
    lena("GET", path)
    dev("POST", f"{path}/trips", {**trip, "started_at": "2024-06-04T10:00:00Z", "driver": "lena"})
    lena("DELETE", f"{path}/trips/{logged}")
    lena("GET", f"{path}/trips?sort=started_at")
    mara("DELETE", path)

    anyone("POST", "/reset")
    tomas("GET", "/api/vans/3")
    tomas("POST", "/api/vans/3/trips", {"started_at": "2024-06-05T06:00:00Z", "km": 190})
    tomas("GET", "/api/vans/3/trips")
    depot = mara("POST", "/api/depots", {"name": "Airport", "city": "Doncaster"})["data"]["id"]
    mara("PATCH", "/api/vans/4", {"depot_id": depot, "lease": "450.00"})
    mara("GET", "/api/summary")
    mara("PATCH", "/api/vans/4", {"depot_id": 2})
    mara("DELETE", f"/api/depots/{depot}")
    mara("GET", "/api/vans?sort=plate")
