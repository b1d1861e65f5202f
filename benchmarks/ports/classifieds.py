"""Classified ads: POST /v1/sessions, skip/take, named orders, camelCase, problem details, UUIDs.

Kinds taken from public reports: collation that differs between databases (grafana/grafana
103898), absent against zero (runpod/runpodctl 298) and hidden rows that can be read through a
relation (markmhendrickson/neotoma 2010). The rest are common experience.
"""

import unicodedata
import uuid
from decimal import Decimal
from types import SimpleNamespace

from flask import request

from . import _common as c

MISTAKES = {
    "bidder_sees_all_offers": "Whoever has made an offer sees everybody's offers on that ad.",
    "buyer_accepts_own_offer": "The buyer can accept an offer as well as the seller.",
    "seller_sets_featured": "A seller can feature their own ad in an update.",
    "favourites_show_hidden": "An ad that a moderator hid is still listed among favourites.",
    "search_needs_accents": "A search must match accents.",
    "search_is_one_phrase": "Several words are searched for as one phrase.",
    "category_omits_children": "The category filter leaves out subcategories.",
    "no_price_counts_as_zero": "Price filters take an ad without a price for a free one.",
    "has_more_on_full_page": "hasMore is true whenever the page is full.",
    "price_ties_oldest_first": "Ads of one price come oldest first, not newest first.",
    "offer_count_has_withdrawn": "An ad's count of offers includes withdrawn ones.",
    "price_truncated_by_float": "A price goes to cents through a float, and can lose a cent.",
    "blank_title_accepted": "A title of nothing but spaces is accepted.",
    "category_unique_by_case": "Category names that differ only in case are both accepted.",
    "emoji_become_question_marks": "Characters of four bytes in a description are stored as ?.",
    "patch_resets_negotiable": "An update without negotiable puts back its default.",
    "postcode_loses_zeros": "A postcode of digits loses its leading zeros.",
    "accept_leaves_rivals": "Accepting an offer does not decline the others.",
    "category_delete_cascades": "Deleting a category in use deletes its ads, and is not refused.",
    "favourite_twice_fails": "Saving a favourite again fails on a unique key.",
}

USERS = {"ana": "member", "ben": "member", "cleo": "member", "moss": "moderator"}
CONDITIONS = ("new", "used", "broken")
ORDERS = ("newest", "oldest", "priceAsc", "priceDesc", "title")
OPTIONAL = {
    "description": None,
    "price": None,
    "postcode": None,
    "availableFrom": None,
    "condition": "used",
    "negotiable": True,
}


def _id(kind, number):
    return str(uuid.uuid5(uuid.NAMESPACE_OID, f"{kind}.{number}"))


def _plain(value):
    return "".join(x for x in unicodedata.normalize("NFD", value) if not unicodedata.combining(x))


def _seed():
    categories, ads, offers = {}, {}, {}
    tree = [("Home", None), ("Furniture", _id("category", 1)), ("Bicycles", None), ("Music", None)]
    for n, (name, parent) in enumerate(tree, 1):
        categories[_id("category", n)] = {"name": name, "parentId": parent}
    rows = [
        ("ana", 2, "Oak dining table", 120.0, "used", "Seats six."),
        ("ben", 3, "Red city bike", 85.0, "used", "New tyres and a basket."),
        ("ana", 1, "Café curtains", 12.5, "new", None),
        ("cleo", 4, "Upright piano", None, "used", "Make me an offer."),
        ("ben", 2, "Pine bookshelf", 30.0, "used", "Five shelves."),
        ("cleo", 3, "Racing bike frame", 45.0, "broken", "Bent fork."),
    ]
    for n, (seller, category, *rest) in enumerate(rows, 1):
        ad = dict(zip(("title", "price", "condition", "description"), rest, strict=True))
        ad.update(seller=seller, categoryId=_id("category", category), postcode=f"1011{n}")
        ads[_id("ad", n)] = {**OPTIONAL, **ad, "status": "active", "featured": False}
    bids = [(1, "ben", 100.0), (1, "cleo", 110.0), (2, "ana", 70.0)]
    for n, (ad, buyer, amount) in enumerate(bids, 1):
        offer = {"adId": _id("ad", ad), "buyer": buyer, "amount": amount, "message": None}
        offers[_id("offer", n)] = {**offer, "status": "pending"}
    tables = {"categories": categories, "ads": ads, "offers": offers}
    for table in tables.values():
        for key, row in table.items():
            row["id"] = key
    return {**tables, "favourites": [("cleo", _id("ad", 2))], "sessions": {}, "serial": 10}


def _problem(error):
    status = 400 if error.status == 422 else error.status
    if error.field:
        errors = {error.field: [error.message]}
        return {"status": status, "title": "Invalid request", "errors": errors}, status
    return {"status": status, "title": error.message}, status


def create_app():
    on = c.switched_on(MISTAKES)
    db = SimpleNamespace(**_seed())
    app = c.new_app(__name__, _problem)

    def amount(value, field):
        c.valid(type(value) in (int, float), field, "must be a number")
        return float(c.money(value, field))

    def price(value, field):
        value = amount(value, field)
        return int(value * 100) / 100 if "price_truncated_by_float" in on else value

    def title(value, field):
        return c.text(value, field, 80, blank=bool(value) and "blank_title_accepted" in on)

    def description(value, field):
        value = c.text(value, field, 2000, blank=True)
        if "emoji_become_question_marks" in on:
            return "".join("?" if ord(x) > 0xFFFF else x for x in value)
        return value

    def postcode(value, field):
        value = c.text(value, field, 10)
        return str(int(value)) if value.isdecimal() and "postcode_loses_zeros" in on else value

    def category_id(value, field):
        c.valid(isinstance(value, str) and value in db.categories, field, "does not exist")
        return value

    checks = {
        "title": title,
        "categoryId": category_id,
        "description": description,
        "price": price,
        "postcode": postcode,
        "availableFrom": c.day,
        "condition": lambda v, f: c.choice(v, f, CONDITIONS),
        "negotiable": c.boolean,
    }

    def insert(table, kind, row):
        db.serial += 1
        row["id"] = _id(kind, db.serial)
        table[row["id"]] = row
        return row

    def me(needed=True):
        if not needed and "Authorization" not in request.headers:
            return None
        c.require(c.bearer() in db.sessions, 401, "Sign in first")
        return db.sessions[c.bearer()]

    def moderator():
        c.require(USERS[me()] == "moderator", 403, "Moderators only")

    def manages(ad, user):
        return user == ad["seller"] or USERS.get(user) == "moderator"

    def visible(ad, user):
        return ad["status"] != "hidden" or manages(ad, user)

    def find(key, user):
        c.require(key in db.ads and visible(db.ads[key], user), 404, "Ad not found")
        return db.ads[key]

    def managed(key):
        ad = find(key, me())
        c.require(manages(ad, me()), 403, "Not your ad")
        return ad

    def offers_on(key):
        return [o for o in db.offers.values() if o["adId"] == key]

    def find_offer(key, offer_id):
        ad, offer = find(key, me()), db.offers.get(offer_id)
        known = offer and offer["adId"] == key and (manages(ad, me()) or offer["buyer"] == me())
        c.require(known, 404, "Offer not found")
        return ad, offer

    def shown(ad):
        every = "offer_count_has_withdrawn" in on
        count = sum(every or o["status"] != "withdrawn" for o in offers_on(ad["id"]))
        return {**ad, "offerCount": count}

    def fields(*, partial):
        data, new = c.body(), {} if partial else dict(OPTIONAL)
        for name, check in checks.items():
            if name in data or not (partial or name in OPTIONAL):
                cleared = data.get(name) is None and OPTIONAL.get(name, "") is None
                new[name] = None if cleared else check(data.get(name), name)
        return new

    def page(rows):
        skip, take = c.query_int("skip", 0), min(c.query_int("take", 10, 1), 100)
        items = rows[skip : skip + take]
        more = len(items) == take if "has_more_on_full_page" in on else skip + take < len(rows)
        return {"items": items, "totalCount": len(rows), "hasMore": more}

    def remove_ad(key):
        del db.ads[key]
        db.offers = {k: o for k, o in db.offers.items() if o["adId"] != key}
        db.favourites = [pair for pair in db.favourites if pair[1] != key]

    @app.post("/reset")
    def reset():
        vars(db).update(_seed())
        return "", 204

    @app.post("/v1/sessions")
    def sign_in():
        data = c.body()
        name = c.text(data.get("username"), "username", 40)
        c.require(name in USERS and data.get("password") == f"{name}-secret", 401, "Wrong login")
        token = _id("session", name).replace("-", "")
        db.sessions[token] = name
        return {"token": token, "username": name, "role": USERS[name]}, 201

    @app.get("/v1/categories")
    def categories():
        return page(sorted(db.categories.values(), key=lambda k: k["name"].lower()))

    @app.post("/v1/categories")
    def create_category():
        moderator()
        data = c.body()
        name, parent = c.text(data.get("name"), "name", 40), data.get("parentId")
        if parent is not None:
            above = db.categories[category_id(parent, "parentId")]
            c.valid(above["parentId"] is None, "parentId", "must be at the top")
        fold = str if "category_unique_by_case" in on else str.lower
        taken = any(fold(k["name"]) == fold(name) for k in db.categories.values())
        c.require(not taken, 409, "is taken", "name")
        return insert(db.categories, "category", {"name": name, "parentId": parent}), 201

    @app.delete("/v1/categories/<key>")
    def delete_category(key):
        moderator()
        c.require(key in db.categories, 404, "Category not found")
        c.require(all(k["parentId"] != key for k in db.categories.values()), 409, "Category in use")
        for ad in [a for a in db.ads.values() if a["categoryId"] == key]:
            c.require("category_delete_cascades" in on, 409, "Category in use")
            remove_ad(ad["id"])
        del db.categories[key]
        return "", 204

    @app.get("/v1/ads")
    def ads():
        user, args = me(needed=False), request.args
        rows = [a for a in db.ads.values() if visible(a, user)]
        if wanted := args.get("categoryId"):
            family = {wanted}
            if "category_omits_children" not in on:
                family |= {k["id"] for k in db.categories.values() if k["parentId"] == wanted}
            rows = [a for a in rows if a["categoryId"] in family]
        for name in ("seller", "condition", "status"):
            if args.get(name):
                rows = [a for a in rows if a[name] == args[name]]
        if args.get("minPrice") or args.get("maxPrice"):
            low = float(c.money(args.get("minPrice") or 0, "minPrice"))
            high = float(c.money(args.get("maxPrice") or "9999999.99", "maxPrice"))
            if "no_price_counts_as_zero" not in on:
                rows = [a for a in rows if a["price"] is not None]
            rows = [a for a in rows if low <= (a["price"] or 0) <= high]
        fold = str if "search_needs_accents" in on else _plain
        query = fold(args.get("keywords", "").strip().lower())
        for word in [query] if "search_is_one_phrase" in on else query.split():
            rows = [
                a for a in rows if word in fold(f"{a['title']} {a['description'] or ''}".lower())
            ]
        order = c.choice(args.get("orderBy") or "newest", "orderBy", ORDERS)
        by_price = order.startswith("price")
        if order != "oldest" and not (by_price and "price_ties_oldest_first" in on):
            rows.reverse()
        if by_price:
            rows = c.ordered(rows, lambda a: a["price"], order == "priceDesc")
        elif order == "title":
            rows.sort(key=lambda a: _plain(a["title"]).lower())
        return page([shown(a) for a in rows])

    @app.post("/v1/ads")
    def create_ad():
        new = {"seller": me(), **fields(partial=False), "status": "active", "featured": False}
        ad = insert(db.ads, "ad", new)
        return shown(ad), 201, {"Location": f"/v1/ads/{ad['id']}"}

    @app.get("/v1/ads/<key>")
    def show_ad(key):
        return shown(find(key, me(needed=False)))

    @app.patch("/v1/ads/<key>")
    def update_ad(key):
        ad, new = managed(key), fields(partial=True)
        if "featured" in c.body() and (USERS[me()] == "moderator" or "seller_sets_featured" in on):
            new["featured"] = c.boolean(c.body()["featured"], "featured")
        if "patch_resets_negotiable" in on:
            new.setdefault("negotiable", OPTIONAL["negotiable"])
        ad.update(new)
        return shown(ad)

    @app.delete("/v1/ads/<key>")
    def delete_ad(key):
        managed(key)
        remove_ad(key)
        return "", 204

    @app.post("/v1/ads/<key>/hide")
    def hide(key):
        moderator()
        ad = find(key, me())
        ad["status"] = "hidden"
        return shown(ad)

    @app.get("/v1/ads/<key>/offers")
    def offers(key):
        ad, rows = find(key, me()), offers_on(key)
        own = [o for o in rows if o["buyer"] == me()]
        everything = manages(ad, me()) or (own and "bidder_sees_all_offers" in on)
        return page(c.ordered(rows if everything else own, lambda o: o["amount"], True))

    @app.post("/v1/ads/<key>/offers")
    def create_offer(key):
        ad, data = find(key, me()), c.body()
        c.require(ad["seller"] != me(), 403, "This is your own ad")
        c.require(ad["status"] == "active", 409, "The ad is closed")
        bid, said = amount(data.get("amount"), "amount"), data.get("message")
        c.valid(ad["negotiable"] or bid >= (ad["price"] or 0), "amount", "is below the price")
        said = None if said is None else c.text(said, "message", 500)
        new = {"adId": key, "buyer": me(), "amount": bid, "message": said, "status": "pending"}
        return insert(db.offers, "offer", new), 201

    @app.post("/v1/ads/<key>/offers/<offer_id>/accept")
    def accept(key, offer_id):
        ad, offer = find_offer(key, offer_id)
        slips = offer["buyer"] == me() and "buyer_accepts_own_offer" in on
        c.require(ad["seller"] == me() or slips, 403, "Not your ad")
        c.require(ad["status"] == "active", 409, "The ad is closed")
        c.require(offer["status"] == "pending", 409, "The offer is closed")
        offer["status"], ad["status"] = "accepted", "sold"
        for other in offers_on(key):
            if other["status"] == "pending" and "accept_leaves_rivals" not in on:
                other["status"] = "declined"
        return offer

    @app.post("/v1/ads/<key>/offers/<offer_id>/withdraw")
    def withdraw(key, offer_id):
        _, offer = find_offer(key, offer_id)
        c.require(offer["buyer"] == me(), 403, "Not your offer")
        c.require(offer["status"] == "pending", 409, "The offer is closed")
        offer["status"] = "withdrawn"
        return offer

    @app.get("/v1/me/favourites")
    def favourites():
        user = me()
        rows = [db.ads[key] for who, key in db.favourites if who == user]
        return page([shown(a) for a in rows if visible(a, user) or "favourites_show_hidden" in on])

    @app.put("/v1/me/favourites/<key>")
    def save(key):
        find(key, me())
        if (me(), key) in db.favourites:
            c.require("favourite_twice_fails" not in on, 500, "Internal Server Error")
        else:
            db.favourites.append((me(), key))
        return "", 204

    @app.delete("/v1/me/favourites/<key>")
    def unsave(key):
        c.require((me(), key) in db.favourites, 404, "Favourite not found")
        db.favourites.remove((me(), key))
        return "", 204

    @app.get("/v1/me/summary")
    def summary():
        user = me()
        own = [a for a in db.ads.values() if a["seller"] == user]
        sales = [o for a in own for o in offers_on(a["id"]) if o["status"] == "accepted"]
        earned = float(sum(Decimal(str(o["amount"])) for o in sales))
        return {"adCount": len(own), "soldCount": len(sales), "earned": earned}

    return c.one_at_a_time(app)


def record(url):
    anyone = c.client(url)

    def sign_in(name):
        session = anyone("POST", "/v1/sessions", {"username": name, "password": f"{name}-secret"})
        return c.client(url, headers={"Authorization": f"Bearer {session['token']}"})

    anyone("POST", "/reset")
    category = {k["name"]: k["id"] for k in anyone("GET", "/v1/categories")["items"]}
    anyone("GET", "/v1/ads?skip=2&take=2&orderBy=newest")
    anyone("GET", f"/v1/ads?categoryId={category['Furniture']}&orderBy=priceAsc")
    anyone("GET", "/v1/ads?minPrice=20&maxPrice=100&orderBy=priceDesc")
    anyone("GET", "/v1/ads?condition=used&status=active&orderBy=title")
    bike = anyone("GET", "/v1/ads?keywords=bike&orderBy=oldest")["items"][0]["id"]
    anyone("GET", f"/v1/ads/{bike}")
    ana = sign_in("ana")
    ana("PUT", f"/v1/me/favourites/{bike}")
    ana("GET", "/v1/me/favourites")
    ana("DELETE", f"/v1/me/favourites/{bike}")
    offer = ana("GET", f"/v1/ads/{bike}/offers")["items"][0]["id"]
    ana("POST", f"/v1/ads/{bike}/offers/{offer}/withdraw")

    anyone("POST", "/reset")
    ben, cleo = sign_in("ben"), sign_in("cleo")
    new = {
        "title": "Acoustic guitar",
        "categoryId": category["Music"],
        "description": "Comes with a soft case.",
        "price": 95.5,
        "postcode": "20095",
        "availableFrom": "2030-04-01",
        "condition": "used",
        "negotiable": False,
    }
    path = f"/v1/ads/{ben('POST', '/v1/ads', new)['id']}"
    ben("PATCH", path, {"price": 90, "negotiable": True})
    cleo("GET", path)
    cleo("GET", "/v1/me/favourites")
    offer = cleo("POST", f"{path}/offers", {"amount": 80, "message": "I can collect it."})["id"]
    ben("GET", f"{path}/offers")
    ben("POST", f"{path}/offers/{offer}/accept")
    ben("GET", "/v1/ads?seller=ben")
    ben("GET", "/v1/me/summary")
    ben("DELETE", path)

    anyone("POST", "/reset")
    moss = sign_in("moss")
    garden = moss("POST", "/v1/categories", {"name": "Garden", "parentId": category["Home"]})["id"]
    moss("GET", "/v1/categories")
    frame, piano = moss("GET", "/v1/ads?seller=cleo")["items"]
    moss("PATCH", f"/v1/ads/{piano['id']}", {"featured": True})
    moss("POST", f"/v1/ads/{frame['id']}/hide")
    anyone("GET", "/v1/ads")
    moss("DELETE", f"/v1/categories/{garden}")
