"""Parcel lockers: fixed bearer tokens, page/per_page, `sort=-x`, data and meta, PATCH, int ids.

Kinds taken from public reports: a null that does not clear a field, uniqueness and letter case
after a change of database, the place of NULLs in a sort, deleted rows that still show, and
permissions left off a nested resource. The rest are common experience.
"""

from decimal import Decimal
from types import SimpleNamespace

from flask import request

from . import _common as c

MISTAKES = {
    "events_skip_parcel_check": "Anyone logged in can list the events of another's parcel.",
    "locker_not_scoped_to_site": "A locker is found under any site's path.",
    "recipient_can_edit": "PATCH asks only that the parcel is visible, so its recipient may edit.",
    "courier_filter_replaces_scope": "The courier filter overwrites a courier's own scope.",
    "search_wildcards": "% and _ in a search of parcels are wildcards.",
    "false_filter_ignored": "in_service=false is taken as no filter.",
    "last_day_left_out": "expires_to stops at the midnight that begins its day.",
    "null_weights_first": "Parcels without a weight sort lowest, not highest.",
    "value_sorts_as_text": "Declared values are sorted as text.",
    "extra_page_when_full": "The count of pages is one too many when the last page is full.",
    "empty_site_not_listed": "An inner join drops sites without lockers from the list.",
    "summary_counts_deleted": "A site's summary counts deleted parcels.",
    "city_case_sensitive": "The city filter must match in case.",
    "patch_null_ignored": "A null in a PATCH leaves the old value.",
    "tracking_unique_by_case": "Tracking codes that differ only in case are both accepted.",
    "offset_dropped": "The zone of an expiry is dropped, not converted.",
    "cents_truncated": "A value is cut to cents through a float, so 19.99 becomes 19.98.",
    "emoji_breaks_note": "A note with a four-byte character gives 500.",
    "delete_leaves_locker_taken": "Deleting a waiting parcel does not free its locker.",
    "refused_patch_half_saved": "A refused PATCH keeps the fields that came before the bad one.",
}

ROLES = {"dana": "admin", "kofi": "courier", "lena": "courier", "mia": "recipient"}
TOKENS = {f"{name}-token": name for name in ROLES}
SIZES = ("small", "medium", "large")
STATUSES = ("waiting", "collected")
DEFAULTS = {
    "site": {"directions": None},
    "locker": {"in_service": True},
    "parcel": {"note": None, "weight_grams": None, "value": "0.00", "fragile": False},
}
NULLABLE = ("directions", "note", "weight_grams")


def _table(columns, rows, **rest):
    return {
        n: {"id": n, **dict(zip(columns.split(), row, strict=True)), **rest}
        for n, row in enumerate(rows, 1)
    }


def _seed():
    sites = [
        ("Central Station", "Leeds", "By the north exit."),
        ("Market Hall", "York", None),
        ("Riverside Campus", "Leeds", None),
    ]
    lockers = [
        (1, "A1", "small", True, 1),
        (1, "A2", "medium", True, 2),
        (1, "A3", "large", True, None),
        (1, "A4", "small", False, None),
        (2, "A1", "medium", True, 4),
        (2, "A2", "large", True, None),
        (3, "C1", "small", True, 5),
        (3, "C2", "medium", True, None),
    ]
    parcels = [
        ("PK-1001", 1, 1, "kofi", "mia", "waiting", 400, "25.00", "2031-03-04T18:00:00Z", "Books"),
        ("PK-1002", 1, 2, "lena", "dana", "waiting", 2100, "80.50", "2031-03-06T12:00:00Z", None),
        ("PK-1003", 1, 3, "kofi", "mia", "collected", 5200, "140.00", "2031-03-01T09:00:00Z", None),
        ("PK-1004", 2, 5, "lena", "mia", "waiting", None, "9.50", "2031-03-09T18:00:00Z", "Tea"),
        ("PK-1005", 3, 7, "kofi", "dana", "waiting", 150, "12.00", "2031-03-12T08:00:00Z", "Keys"),
    ]
    events = [(n, "deposited", row[3], None) for n, row in enumerate(parcels, 1)]
    columns = "tracking site_id locker_id courier recipient status weight_grams value expires_at"
    return {
        "sites": _table("name city directions", sites),
        "lockers": _table("site_id label size in_service parcel_id", lockers),
        "parcels": _table(f"{columns} note", parcels, fragile=False),
        "events": _table("parcel_id kind by comment", [*events, (3, "collected", "mia", None)]),
        "deleted": [],
        "serial": 20,
    }


def create_app():
    on = c.switched_on(MISTAKES)
    db = SimpleNamespace(**_seed())
    app = c.new_app(
        __name__, lambda e: ({"error": {"message": e.message, "field": e.field}}, e.status)
    )

    def amount(value, field):
        exact = c.money(value, field)
        return f"{int(float(value) * 100) / 100:.2f}" if "cents_truncated" in on else exact

    def note(value, field):
        value = c.text(value, field, 200, blank=True)
        wide = any(ord(letter) > 0xFFFF for letter in value)
        c.require(not (wide and "emoji_breaks_note" in on), 500, "Internal Server Error")
        return value

    checks = {
        "site": {
            "name": lambda v, f: c.text(v, f, 60),
            "city": lambda v, f: c.text(v, f, 60),
            "directions": lambda v, f: c.text(v, f, 200, blank=True),
        },
        "locker": {
            "label": lambda v, f: c.text(v, f, 10),
            "size": lambda v, f: c.choice(v, f, SIZES),
            "in_service": c.boolean,
        },
        "parcel": {
            "tracking": lambda v, f: c.text(v, f, 40),
            "recipient": lambda v, f: c.choice(v, f, ROLES),
            "note": note,
            "weight_grams": lambda v, f: c.integer(v, f, 1, 30_000),
            "value": amount,
            "fragile": c.boolean,
            "expires_at": lambda v, f: c.moment(v, f, convert="offset_dropped" not in on),
        },
    }

    def me(*roles):
        user = TOKENS.get(c.bearer())
        c.require(user, 401, "A token is needed")
        c.require(not roles or ROLES[user] in roles, 403, "Your role may not do this")
        return user

    def insert(table, row):
        db.serial += 1
        table[db.serial] = {"id": db.serial, **row}
        return table[db.serial]

    def fields(kind, old=None):
        data, new = c.body(), dict(old or DEFAULTS[kind])
        try:
            for name, check in checks[kind].items():
                if name not in data and name in new:
                    continue
                if name not in NULLABLE or data[name] is not None:
                    new[name] = check(data.get(name), name)
                elif "patch_null_ignored" not in on:
                    new[name] = None
        except c.ApiError as error:
            if old and error.status == 422 and "refused_patch_half_saved" in on:
                old.update(new)
            raise
        return new

    def unique(rows, new, field, fold=str.casefold):
        others = (fold(r[field]) for r in rows if r["id"] != new.get("id"))
        c.require(fold(new[field]) not in others, 409, "is taken", field)
        return new

    def parcel_fields(old=None):
        fold = str if "tracking_unique_by_case" in on else str.casefold
        return unique(db.parcels.values(), fields("parcel", old), "tracking", fold)

    def page(rows, **keys):
        keys["id"] = lambda r: r["id"]
        sort = request.args.get("sort") or "id"
        key = keys[c.choice(sort.removeprefix("-"), "sort", keys)]
        rows = c.ordered(rows, key, sort.startswith("-"), nulls_high="null_weights_first" not in on)
        number, size = c.query_int("page", 1, 1), min(c.query_int("per_page", 20, 1), 100)
        counted = len(rows) if "extra_page_when_full" in on else max(len(rows) - 1, 0)
        meta = {"page": number, "per_page": size, "total": len(rows), "pages": counted // size + 1}
        return {"data": rows[(number - 1) * size : number * size], "meta": meta}

    def site_of(key):
        c.require(key in db.sites, 404, "No such site")
        return db.sites[key]

    def lockers_of(key):
        return [r for r in db.lockers.values() if r["site_id"] == key]

    def locker_of(site, key):
        site_of(site)
        locker = db.lockers.get(key)
        found = locker and (locker["site_id"] == site or "locker_not_scoped_to_site" in on)
        c.require(found, 404, "No such locker")
        return locker

    def visible(parcel):
        return ROLES[me()] == "admin" or me() in (parcel["courier"], parcel["recipient"])

    def parcel_of(key, *, checked=True):
        me()
        parcel = db.parcels.get(key)
        c.require(parcel and (not checked or visible(parcel)), 404, "No such parcel")
        return parcel

    def must_be(user):
        c.require(me() == user or ROLES[me()] == "admin", 403, "You may not do this")

    def log(parcel, kind, comment=None):
        event = {"parcel_id": parcel["id"], "kind": kind, "by": me(), "comment": comment}
        return insert(db.events, event)

    @app.post("/reset")
    def reset():
        vars(db).update(_seed())
        return "", 204

    @app.get("/sites")
    def sites():
        me()
        rows = [{**r, "lockers": len(lockers_of(r["id"]))} for r in db.sites.values()]
        if "empty_site_not_listed" in on:
            rows = [r for r in rows if r["lockers"]]
        if city := request.args.get("city"):
            fold = str if "city_case_sensitive" in on else str.casefold
            rows = [r for r in rows if fold(r["city"]) == fold(city)]
        return page(rows, name=lambda r: r["name"].casefold())

    @app.post("/sites")
    def add_site():
        me("admin")
        return {"data": insert(db.sites, unique(db.sites.values(), fields("site"), "name"))}, 201

    @app.patch("/sites/<int:key>")
    def edit_site(key):
        me("admin")
        site = site_of(key)
        site.update(unique(db.sites.values(), fields("site", site), "name"))
        return {"data": site}

    @app.get("/sites/<int:key>/summary")
    def summary(key):
        me("admin", "courier")
        site_of(key)
        rows = [*db.parcels.values(), *(db.deleted if "summary_counts_deleted" in on else ())]
        rows = [r for r in rows if r["site_id"] == key]
        counts = {status: sum(r["status"] == status for r in rows) for status in STATUSES}
        free = sum(r["in_service"] and not r["parcel_id"] for r in lockers_of(key))
        value = sum(Decimal(r["value"]) for r in rows if r["status"] == "waiting")
        return {"data": {**counts, "free_lockers": free, "value_held": f"{value:.2f}"}}

    @app.get("/sites/<int:key>/lockers")
    def lockers(key):
        me("admin", "courier")
        rows = lockers_of(site_of(key)["id"])
        if size := request.args.get("size"):
            c.choice(size, "size", SIZES)
            rows = [r for r in rows if r["size"] == size]
        wanted = c.query_bool("in_service")
        if wanted or (wanted is False and "false_filter_ignored" not in on):
            rows = [r for r in rows if r["in_service"] == wanted]
        return page(rows, label=lambda r: r["label"].casefold())

    @app.post("/sites/<int:key>/lockers")
    def add_locker(key):
        me("admin")
        new = unique(lockers_of(site_of(key)["id"]), fields("locker"), "label")
        return {"data": insert(db.lockers, {**new, "site_id": key, "parcel_id": None})}, 201

    @app.patch("/sites/<int:site>/lockers/<int:key>")
    def edit_locker(site, key):
        me("admin")
        locker = locker_of(site, key)
        locker.update(unique(lockers_of(locker["site_id"]), fields("locker", locker), "label"))
        return {"data": locker}

    @app.delete("/sites/<int:site>/lockers/<int:key>")
    def remove_locker(site, key):
        me("admin")
        c.require(not locker_of(site, key)["parcel_id"], 409, "The locker holds a parcel")
        del db.lockers[key]
        for parcel in db.parcels.values():
            if parcel["locker_id"] == key:
                parcel["locker_id"] = None
        return "", 204

    @app.get("/parcels")
    def parcels():
        role, args = ROLES[me()], request.args
        rows = [r for r in db.parcels.values() if visible(r)]
        if courier := args.get("courier"):
            if role == "courier" and "courier_filter_replaces_scope" in on:
                rows = db.parcels.values()
            rows = [r for r in rows if r["courier"] == courier]
        if status := args.get("status"):
            c.choice(status, "status", STATUSES)
            rows = [r for r in rows if r["status"] == status]
        if (site := c.query_int("site_id", None)) is not None:
            rows = [r for r in rows if r["site_id"] == site]
        if first := args.get("expires_from"):
            first = c.day(first, "expires_from")
            rows = [r for r in rows if r["expires_at"] >= first]
        if last := args.get("expires_to"):
            end = "T00:00:00Z" if "last_day_left_out" in on else "T23:59:59Z"
            last = c.day(last, "expires_to") + end
            rows = [r for r in rows if r["expires_at"] <= last]
        if query := args.get("q", "").casefold():
            match = c.like if "search_wildcards" in on else lambda part, whole: part in whole
            rows = [
                r
                for r in rows
                if any(match(query, (r[name] or "").casefold()) for name in ("tracking", "note"))
            ]
        return page(
            rows,
            expires_at=lambda r: r["expires_at"],
            weight_grams=lambda r: r["weight_grams"],
            value=lambda r: r["value"] if "value_sorts_as_text" in on else Decimal(r["value"]),
        )

    @app.post("/parcels")
    def deposit():
        user, new = me("admin", "courier"), parcel_fields()
        locker = db.lockers.get(c.integer(c.body().get("locker_id"), "locker_id", 1, 10**9))
        c.valid(locker, "locker_id", "does not exist")
        c.require(locker["in_service"] and not locker["parcel_id"], 409, "is not free", "locker_id")
        new.update(courier=user, status="waiting")
        new.update(locker_id=locker["id"], site_id=locker["site_id"])
        parcel = insert(db.parcels, new)
        locker["parcel_id"] = parcel["id"]
        log(parcel, "deposited")
        return {"data": parcel}, 201

    @app.get("/parcels/<int:key>")
    def show(key):
        return {"data": parcel_of(key)}

    @app.patch("/parcels/<int:key>")
    def edit(key):
        parcel = parcel_of(key)
        if "recipient_can_edit" not in on:
            must_be(parcel["courier"])
        c.require(parcel["status"] == "waiting", 409, "Already collected")
        parcel.update(parcel_fields(parcel))
        return {"data": parcel}

    @app.delete("/parcels/<int:key>")
    def delete(key):
        parcel = parcel_of(key)
        must_be(parcel["courier"])
        if parcel["status"] == "waiting" and "delete_leaves_locker_taken" not in on:
            db.lockers[parcel["locker_id"]]["parcel_id"] = None
        db.deleted.append(db.parcels.pop(key))
        return "", 204

    @app.post("/parcels/<int:key>/collect")
    def collect(key):
        parcel = parcel_of(key)
        must_be(parcel["recipient"])
        c.require(parcel["status"] == "waiting", 409, "Already collected")
        parcel["status"] = "collected"
        db.lockers[parcel["locker_id"]]["parcel_id"] = None
        log(parcel, "collected")
        return {"data": parcel}

    @app.get("/parcels/<int:key>/events")
    def events(key):
        parcel_of(key, checked="events_skip_parcel_check" not in on)
        return page([r for r in db.events.values() if r["parcel_id"] == key])

    @app.post("/parcels/<int:key>/events")
    def comment(key):
        parcel = parcel_of(key)
        return {
            "data": log(parcel, "comment", c.text(c.body().get("comment"), "comment", 200))
        }, 201

    return c.one_at_a_time(app)


def record(url):
    anyone = c.client(url)
    dana, kofi, lena, mia = (
        c.client(url, headers={"Authorization": f"Bearer {token}"}) for token in TOKENS
    )

    anyone("POST", "/reset")
    kofi("GET", "/sites?city=Leeds&sort=name")
    kofi("GET", "/sites/1/lockers?size=large&in_service=true&sort=label")
    new = {
        "tracking": "PK-2001",
        "locker_id": 3,
        "recipient": "mia",
        "note": "Table lamp",
        "weight_grams": 1800,
        "value": "45.50",
        "fragile": True,
        "expires_at": "2031-03-15T18:00:00+00:00",
    }
    path = f"/parcels/{kofi('POST', '/parcels', new)['data']['id']}"
    kofi("PATCH", path, {"note": "Desk lamp", "expires_at": "2031-03-17T18:00:00Z"})
    kofi("GET", "/parcels?status=waiting&sort=-weight_grams")
    mia("GET", "/parcels?q=lamp")
    mia("GET", path)
    mia("POST", f"{path}/events", {"comment": "Coming after work."})
    mia("POST", f"{path}/collect")
    mia("GET", f"{path}/events")

    anyone("POST", "/reset")
    site = {"name": "Harbour Gate", "city": "Hull", "directions": "Next to the ticket office."}
    path = f"/sites/{dana('POST', '/sites', site)['data']['id']}"
    dana("POST", f"{path}/lockers", {"label": "H1", "size": "small", "in_service": True})
    locker = dana("POST", f"{path}/lockers", {"label": "H2", "size": "medium"})["data"]["id"]
    dana("PATCH", f"{path}/lockers/{locker}", {"size": "large", "in_service": False})
    dana("PATCH", path, {"directions": "Opposite the ticket office."})
    dana("GET", f"{path}/lockers")
    dana("DELETE", f"{path}/lockers/{locker}")
    dana("GET", "/sites")

    anyone("POST", "/reset")
    dana("GET", "/parcels?page=2&per_page=2&sort=expires_at")
    dana("GET", "/parcels?courier=kofi&status=waiting&sort=-value")
    dana("GET", "/parcels?site_id=1&expires_from=2031-03-02&expires_to=2031-03-08")
    dana("GET", "/sites/1/summary")
    lena("GET", "/parcels")
    lena("PATCH", "/parcels/4", {"weight_grams": 300, "value": "11.00", "fragile": True})
    lena("GET", "/parcels/4/events")
    lena("GET", "/sites/2/summary")
    kofi("DELETE", "/parcels/3")
    kofi("GET", "/parcels")
