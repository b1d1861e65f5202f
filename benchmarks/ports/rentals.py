"""Holiday lets: HTTP Basic, page/size from 0, `order_by=x:desc`, camelCase, problem details.

Kinds taken from public reports: NULLs at the other end (wvanbergen/scoped_search 28),
equality that minds case on PostgreSQL (EHRI/ehri-frontend 816), an empty string that an update
skips (goodrain/rainbond 249), and a field and guards lost in a second version of an API
(brdweb/billmanager 55). The rest are common experience.
"""

import re
import unicodedata
from datetime import date, timedelta
from decimal import Decimal
from types import SimpleNamespace

from flask import request

from . import _common as c

MISTAKES = {
    "door_code_in_list": "The list shows the door code to users other than the host.",
    "any_host_edits": "PATCH checks that the user is a host, not whose listing it is.",
    "guest_confirms_booking": "A guest can confirm their own booking.",
    "booking_readable_by_all": "Any user can read another's booking by its id.",
    "admin_cannot_delete": "The admin is refused when deleting another's listing.",
    "city_case_sensitive": "The city filter minds case.",
    "price_range_loses_minimum": "maxPrice replaces minPrice when both are given.",
    "price_sorts_as_text": "Prices sort as text.",
    "nulls_sort_high": "Listings without an area sort at the other end.",
    "search_minds_accents": "The search no longer takes e for é.",
    "total_pages_floored": "totalPages leaves out a last page that is not full.",
    "total_zero_past_end": "A page past the end gives a total of 0.",
    "patch_resets_boolean": "A PATCH without petsAllowed sets it to false.",
    "empty_description_skipped": "An empty description in a PATCH leaves the old one.",
    "back_to_back_refused": "A stay cannot begin on the day that another ends.",
    "cancelled_still_blocks": "A cancelled booking still blocks its dates.",
    "impossible_date_rolls_over": "30 February is taken for a day in March.",
    "plus_address_refused": "An e-mail address with a plus sign is refused.",
    "deleted_keeps_licence": "A deleted listing's licence number cannot be used again.",
    "capacity_unchecked": "A booking may be for more guests than the listing sleeps.",
}

USERS = {"hana": "host", "hugo": "host", "greta": "guest", "admin": "admin"}
KINDS = ("room", "flat", "house")
DEFAULTS = {
    "description": None,
    "areaSqm": None,
    "doorCode": None,
    "contactEmail": None,
    "petsAllowed": False,
    "amenities": [],
}
NULLABLE = {name for name, value in DEFAULTS.items() if value is None}


def _seed():
    columns = ("host", "title", "city", "kind", "sleeps", "nightlyPrice", "areaSqm", "petsAllowed")
    rows = [
        ("hana", "Loft by the river", "Porto", "flat", 3, "85.00", 48, True),
        ("hana", "Room above the café", "Porto", "room", 2, "42.50", None, False),
        ("hugo", "House with a garden", "Ghent", "house", 6, "160.00", 120, True),
        ("hugo", "Studio near the station", "Ghent", "flat", 2, "64.00", 27, False),
        ("hugo", "Attic with a view", "Lyon", "room", 1, "38.00", None, False),
        ("hana", "Old farmhouse", "Lyon", "house", 8, "210.00", 190, True),
    ]
    listings = {
        n: {
            **DEFAULTS,
            **dict(zip(columns, row, strict=True)),
            "id": n,
            "licence": f"LIC-{n}",
            "description": f"Ten minutes from the centre of {row[2]}.",
            "doorCode": f"7{n}",
            "amenities": ["wifi"],
        }
        for n, row in enumerate(rows, 101)
    }
    columns = ("listingId", "guest", "checkIn", "checkOut", "guests", "status", "totalPrice")
    rows = [
        (101, "greta", "2024-07-01", "2024-07-05", 2, "confirmed", "340.00"),
        (103, "greta", "2024-08-10", "2024-08-12", 4, "requested", "320.00"),
        (101, "hugo", "2024-07-20", "2024-07-22", 1, "cancelled", "170.00"),
    ]
    bookings = {
        n: {**dict(zip(columns, row, strict=True)), "id": n, "arrivesAt": None}
        for n, row in enumerate(rows, 501)
    }
    return {
        "listings": listings,
        "bookings": bookings,
        "deleted_licences": set(),
        "last_listing": 106,
        "last_booking": 503,
    }


def _problem(error):
    status = 400 if error.status == 422 else error.status
    headers = {"Content-Type": "application/problem+json"}
    if status == 401:
        headers["WWW-Authenticate"] = 'Basic realm="rentals"'
    return {"status": status, "title": error.message, "property": error.field}, status, headers


def create_app():
    on = c.switched_on(MISTAKES)
    db = SimpleNamespace(**_seed())
    app = c.new_app(__name__, _problem)

    def address(value, field):
        value = c.email(value, field)
        c.valid("+" not in value or "plus_address_refused" not in on, field)
        return value

    def day(value, field):
        parts = re.fullmatch(r"([12]\d{3})-(0[1-9]|1[0-2])-(29|30|31)", str(value))
        if parts and "impossible_date_rolls_over" in on:
            year, month, number = map(int, parts.groups())
            return (date(year, month, 1) + timedelta(number - 1)).isoformat()
        return c.day(value, field)

    required = {
        "title": lambda v, f: c.text(v, f, 100),
        "city": lambda v, f: c.text(v, f, 60),
        "licence": lambda v, f: c.text(v, f, 40).upper(),
        "kind": lambda v, f: c.choice(v, f, KINDS),
        "sleeps": lambda v, f: c.integer(v, f, 1, 30),
        "nightlyPrice": c.money,
    }
    checks = {
        **required,
        "description": lambda v, f: c.text(v, f, 2000, blank=True),
        "areaSqm": lambda v, f: c.integer(v, f, 1, 5000),
        "doorCode": lambda v, f: c.text(v, f, 12),
        "contactEmail": address,
        "petsAllowed": c.boolean,
        "amenities": c.words,
    }

    def me():
        auth = request.authorization
        known = auth and auth.type == "basic" and auth.username in USERS
        c.require(known and auth.password == f"{auth.username}-secret", 401, "Unauthorized")
        return auth.username

    def manages(listing):
        return me() in (listing["host"], "admin")

    def find(number):
        me()
        c.require(number in db.listings, 404, "Listing not found")
        return db.listings[number]

    def shown(listing, whole=False):
        whole = whole or manages(listing)
        return {name: value for name, value in listing.items() if whole or name != "doorCode"}

    def bookings_of(number):
        return [b for b in db.bookings.values() if b["listingId"] == number]

    def find_booking(number, key, guarded=True):
        listing, booking = find(number), db.bookings.get(key)
        c.require(booking and booking["listingId"] == number, 404, "Booking not found")
        c.require(not guarded or manages(listing) or booking["guest"] == me(), 403, "Forbidden")
        return booking

    def changes(data, number=None):
        new = {
            name: None if data[name] is None and name in NULLABLE else check(data[name], name)
            for name, check in checks.items()
            if name in data
        }
        taken = {x["licence"] for n, x in db.listings.items() if n != number}
        if "deleted_keeps_licence" in on:
            taken |= db.deleted_licences
        c.require(new.get("licence") not in taken, 409, "is taken", "licence")
        return new

    def fold(value):
        if "search_minds_accents" in on:
            return value.lower()
        letters = unicodedata.normalize("NFD", value.lower())
        return "".join(x for x in letters if not unicodedata.combining(x))

    def paged(rows):
        page, size = c.query_int("page", 0), min(c.query_int("size", 3, 1), 100)
        content = rows[page * size : (page + 1) * size]
        total = 0 if not content and "total_zero_past_end" in on else len(rows)
        pages = max(1, total // size if "total_pages_floored" in on else -(-total // size))
        return {"content": content, "page": page, "totalElements": total, "totalPages": pages}

    @app.post("/reset")
    def reset():
        vars(db).update(_seed())
        return "", 204

    @app.get("/api/listings")
    def listings():
        me()
        rows, args = list(db.listings.values()), request.args
        if city := args.get("city"):
            case = str if "city_case_sensitive" in on else str.lower
            rows = [x for x in rows if case(x["city"]) == case(city)]
        if kind := args.get("kind"):
            c.choice(kind, "kind", KINDS)
            rows = [x for x in rows if x["kind"] == kind]
        if (pets := c.query_bool("petsAllowed")) is not None:
            rows = [x for x in rows if x["petsAllowed"] == pets]
        low = Decimal(c.money(args.get("minPrice") or "0", "minPrice"))
        high = Decimal(c.money(args.get("maxPrice") or "9999999.99", "maxPrice"))
        if args.get("maxPrice") and "price_range_loses_minimum" in on:
            low = 0
        rows = [x for x in rows if low <= Decimal(x["nightlyPrice"]) <= high]
        if query := args.get("text"):
            rows = [x for x in rows if fold(query) in fold(x["title"])]
        price = str if "price_sorts_as_text" in on else Decimal
        keys = {
            "id": lambda x: x["id"],
            "title": lambda x: x["title"].lower(),
            "areaSqm": lambda x: x["areaSqm"],
            "nightlyPrice": lambda x: price(x["nightlyPrice"]),
        }
        column, _, direction = (args.get("order_by") or "id").partition(":")
        key = keys[c.choice(column, "order_by", keys)]
        descending = c.choice(direction or "asc", "order_by", ("asc", "desc")) == "desc"
        rows = c.ordered(rows, key, descending, nulls_high="nulls_sort_high" in on)
        return paged([shown(x, whole="door_code_in_list" in on) for x in rows])

    @app.post("/api/listings")
    def create():
        c.require(USERS[me()] != "guest", 403, "Forbidden")
        new = changes({**dict.fromkeys(required), **c.body()})
        db.last_listing += 1
        listing = {**DEFAULTS, **new, "id": db.last_listing, "host": me()}
        db.listings[listing["id"]] = listing
        return listing, 201

    @app.get("/api/listings/<int:number>")
    def show(number):
        return shown(find(number))

    @app.patch("/api/listings/<int:number>")
    def update(number):
        listing = find(number)
        by_role = "any_host_edits" in on and USERS[me()] == "host"
        c.require(by_role or manages(listing), 403, "Forbidden")
        new = changes(c.body(), number)
        if "patch_resets_boolean" in on:
            new.setdefault("petsAllowed", False)
        if new.get("description") == "" and "empty_description_skipped" in on:
            del new["description"]
        listing.update(new)
        return shown(listing)

    @app.delete("/api/listings/<int:number>")
    def delete(number):
        listing = find(number)
        allowed = listing["host"] == me() if "admin_cannot_delete" in on else manages(listing)
        c.require(allowed, 403, "Forbidden")
        for booking in bookings_of(number):
            del db.bookings[booking["id"]]
        db.deleted_licences.add(db.listings.pop(number)["licence"])
        return "", 204

    @app.get("/api/listings/<int:number>/bookings")
    def bookings(number):
        everything = manages(find(number))
        rows = [b for b in bookings_of(number) if everything or b["guest"] == me()]
        if status := request.args.get("status"):
            c.choice(status, "status", ("requested", "confirmed", "cancelled"))
            rows = [b for b in rows if b["status"] == status]
        return paged(rows)

    @app.post("/api/listings/<int:number>/bookings")
    def book(number):
        listing, data = find(number), c.body()
        start, end = day(data.get("checkIn"), "checkIn"), day(data.get("checkOut"), "checkOut")
        c.valid(start < end, "checkOut", "must be after checkIn")
        guests = c.integer(data.get("guests"), "guests", 1, 30)
        c.valid(guests <= listing["sleeps"] or "capacity_unchecked" in on, "guests", "too many")
        arrives = data.get("arrivesAt")
        arrives = None if arrives is None else c.moment(arrives, "arrivesAt")
        for other in bookings_of(number):
            if other["status"] == "cancelled" and "cancelled_still_blocks" not in on:
                continue
            clash = start < other["checkOut"] and other["checkIn"] < end
            if "back_to_back_refused" in on:
                clash = start <= other["checkOut"] and other["checkIn"] <= end
            c.require(not clash, 409, "The dates are taken")
        nights = (date.fromisoformat(end) - date.fromisoformat(start)).days
        db.last_booking += 1
        db.bookings[db.last_booking] = {
            "id": db.last_booking,
            "listingId": number,
            "guest": me(),
            "checkIn": start,
            "checkOut": end,
            "guests": guests,
            "arrivesAt": arrives,
            "status": "requested",
            "totalPrice": str(Decimal(listing["nightlyPrice"]) * nights),
        }
        return db.bookings[db.last_booking], 201

    @app.get("/api/listings/<int:number>/bookings/<int:key>")
    def booking(number, key):
        return find_booking(number, key, guarded="booking_readable_by_all" not in on)

    @app.patch("/api/listings/<int:number>/bookings/<int:key>")
    def decide(number, key):
        found = find_booking(number, key)
        status = c.choice(c.body().get("status"), "status", ("confirmed", "cancelled"))
        if status == "confirmed" and "guest_confirms_booking" not in on:
            c.require(manages(find(number)), 403, "Forbidden")
        c.require(found["status"] != "cancelled", 409, "The booking is cancelled")
        found["status"] = status
        return found

    return c.one_at_a_time(app)


def record(url):
    anyone = c.client(url)
    hana, hugo, greta, admin = (c.client(url, auth=(name, f"{name}-secret")) for name in USERS)

    anyone("POST", "/reset")
    admin("GET", "/api/listings")
    admin("GET", "/api/listings?page=1&size=2&order_by=title:asc")
    admin("GET", "/api/listings?kind=flat&order_by=nightlyPrice:desc")
    admin("GET", "/api/listings?petsAllowed=true&order_by=areaSqm:desc")
    admin("GET", "/api/listings?minPrice=100")
    admin("GET", "/api/listings?maxPrice=70")
    hana("GET", "/api/listings?city=Porto")
    hugo("GET", "/api/listings?text=garden")

    anyone("POST", "/reset")
    new = {
        "title": "Cottage on the dunes",
        "city": "Ostend",
        "licence": "LIC-300",
        "kind": "house",
        "sleeps": 4,
        "nightlyPrice": "95.00",
        "description": "Two minutes from the beach.",
        "areaSqm": 70,
        "doorCode": "4821",
        "contactEmail": "hugo@example.com",
        "petsAllowed": False,
        "amenities": ["wifi", "parking"],
    }
    path = f"/api/listings/{hugo('POST', '/api/listings', new)['id']}"
    hugo("PATCH", path, {"nightlyPrice": "99.00", "description": "Newly painted."})
    greta("GET", path)
    stay = {
        "checkIn": "2024-09-06",
        "checkOut": "2024-09-09",
        "guests": 2,
        "arrivesAt": "2024-09-06T16:00:00+02:00",
    }
    booking = f"{path}/bookings/{greta('POST', f'{path}/bookings', stay)['id']}"
    hugo("GET", f"{path}/bookings?status=requested&page=0&size=10")
    hugo("PATCH", booking, {"status": "confirmed"})
    greta("GET", booking)
    greta("PATCH", booking, {"status": "cancelled"})
    hugo("DELETE", path)

    anyone("POST", "/reset")
    hana("GET", "/api/listings/101/bookings")
    hana("PATCH", "/api/listings/102", {"petsAllowed": True, "areaSqm": 18})
    hana("GET", "/api/listings/102")
    greta("GET", "/api/listings/103/bookings")
