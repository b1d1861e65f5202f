"""A warehouse: items kept in bins, and users' orders. For one worker with threads. Held out.

Public reports behind some of the races (the others are from general experience):

- `receipt_lost`: nopSolutions/nopCommerce 8085
- `oversold`: awesto/django-shop 888, openfoodfoundation/openfoodnetwork 4018
- `moves_deadlock`: the review of vendurehq/vendure 4930
- `duplicate_sku_crashes`: sunscrapers/djoser 190
"""

import re
import threading
from copy import deepcopy
from functools import wraps

from flask import g, request

from . import _common as c

MISTAKES = {
    "receipt_lost": "Two receipts into a bin read the same quantity, and one is lost.",
    "oversold": "Two orders both pass the check for the last of the stock.",
    "order_id_twice": "Two new orders get the same id, and one replaces the other.",
    "account_of_another": "The user is kept in a shared field, so /account shows another's.",
    "half_a_move": "A move commits twice, so a read misses the goods that are on their way.",
    "moves_deadlock": "Moves in opposite directions lock their bins in opposite orders.",
    "duplicate_sku_crashes": "The loser of two creations of one SKU gets 500 instead of 409.",
    "cancelled_twice": "Two cancellations of an order both succeed and both restock.",
    "edit_saves_whole_row": "An item's edit saves every column, undoing another edit.",
    "stale_catalog_cached": "A catalog read before a write is cached after its invalidation.",
}

USERS = {"ines-token": "ines", "joel-token": "joel", "kira-token": "kira"}
BINS = ("front", "back", "dock")
ITEM_RULES = {
    "name": lambda v, f: c.text(v, f, 60),
    "price_cents": lambda v, f: c.integer(v, f, 0, 1_000_000),
    "reorder_at": lambda v, f: c.integer(v, f, 0, 1000),
}


def seed():
    items = [("BOLT", "Hex bolt", 40, 20), ("TAPE", "Packing tape", 250, 5)]
    order = {"id": 1, "user": "ines", "sku": "BOLT", "bin": "front", "quantity": 5}
    return {
        "items": {row[0]: dict(zip(("sku", *ITEM_RULES), row, strict=True)) for row in items},
        "stock": {
            "BOLT": {"front": 40, "back": 60, "dock": 0},
            "TAPE": {"front": 3, "back": 12, "dock": 0},
        },
        "orders": {1: order | {"total_cents": 200, "status": "open"}},
        "catalog": None,
        "bin_locks": {name: threading.Lock() for name in BINS},
    }


def quantity(data):
    return c.integer(data.get("quantity"), "quantity", 1, 10_000)


def bin_name(data, field="bin"):
    return c.choice(data.get(field), field, BINS)


def find_item(sku):
    c.require(sku in g.state["items"], 404, "no such item")
    return g.state["items"][sku]


def find_stock(sku):
    find_item(sku)
    return g.state["stock"][sku]


def show_stock(sku):
    bins = find_stock(sku)
    return {"sku": sku, "bins": dict(bins), "total": sum(bins.values())}


def orders_of(user):
    return [order for _, order in sorted(g.state["orders"].items()) if order["user"] == user]


def find_order(order_id):
    order = g.state["orders"].get(order_id)
    c.require(order and order["user"] == g.user, 404, "no such order")
    return order


def create_app():
    on = c.switched_on(MISTAKES)
    app = c.new_app(__name__, lambda e: ({"error": e.message, "field": e.field}, e.status))
    db = c.Database(on)
    shared = {"state": seed(), "user": None}

    def transaction(view):
        @wraps(view)
        def run(*args, **kwargs):
            with db.lock:
                return deepcopy(view(*args, **kwargs))

        return run

    @app.before_request
    def authenticate():
        if request.path != "/reset":
            g.user = USERS.get(c.bearer())
            c.require(g.user, 401, "sign in first")
            # A request that outlasts a reset finishes on the data that it began with.
            g.state = shared["state"]
            request.get_data()

    @app.post("/reset")
    def reset():
        shared["state"] = seed()
        return "", 204

    @app.get("/account")
    @transaction
    def account():
        shared["user"] = g.user
        db.round_trip("account_of_another")
        user = shared["user"]
        orders = [order for order in orders_of(user) if order["status"] != "cancelled"]
        spent = sum(order["total_cents"] for order in orders)
        return {"user": user, "orders": len(orders), "spent_cents": spent}

    @app.get("/items")
    @transaction
    def catalog():
        if g.state["catalog"] is None:
            rows = deepcopy(list(g.state["items"].values()))
            db.round_trip("stale_catalog_cached")
            g.state["catalog"] = rows
        return {"items": g.state["catalog"]}

    @app.post("/items")
    @transaction
    def create_item():
        data = {"reorder_at": 0} | c.body()
        sku = c.text(data.get("sku"), "sku", 40)
        c.valid(re.fullmatch(r"[A-Za-z0-9_-]+", sku), "sku")
        item = {"sku": sku} | {f: rule(data.get(f), f) for f, rule in ITEM_RULES.items()}
        c.require(sku not in g.state["items"], 409, "is taken", "sku")
        db.round_trip("duplicate_sku_crashes")
        c.require(sku not in g.state["items"], 500, "internal error")
        g.state["items"][sku] = item
        g.state["stock"][sku] = dict.fromkeys(BINS, 0)
        g.state["catalog"] = None
        return item, 201

    @app.get("/items/<sku>")
    @transaction
    def get_item(sku):
        return find_item(sku)

    @app.patch("/items/<sku>")
    @transaction
    def edit_item(sku):
        item, data = find_item(sku), c.body()
        edited = item | {f: rule(data[f], f) for f, rule in ITEM_RULES.items() if f in data}
        db.round_trip("edit_saves_whole_row")
        item.update(edited)
        g.state["catalog"] = None
        return item

    @app.get("/items/<sku>/stock")
    @transaction
    def get_stock(sku):
        return show_stock(sku)

    @app.post("/items/<sku>/receipts")
    @transaction
    def receive(sku):
        bins, data = find_stock(sku), c.body()
        name = bin_name(data)
        after = bins[name] + quantity(data)
        db.round_trip("receipt_lost")
        bins[name] = after
        return show_stock(sku), 201

    @transaction
    def carry(sku, source, target, count):
        bins = find_stock(sku)
        c.require(bins[source] >= count, 409, "not enough stock")
        bins[source] -= count
        db.round_trip("half_a_move")
        bins[target] += count
        return show_stock(sku), 201

    @app.post("/items/<sku>/moves")
    def move(sku):
        data = c.body()
        source, target, count = bin_name(data, "from"), bin_name(data, "to"), quantity(data)
        c.valid(source != target, "to", "must be another bin")
        names = (source, target) if "moves_deadlock" in on else sorted((source, target))
        first, second = (g.state["bin_locks"][name] for name in names)
        with c.row_lock(first), c.row_lock(second):
            return carry(sku, source, target, count)

    @app.post("/orders")
    @transaction
    def create_order():
        data = c.body()
        sku, name, count = c.text(data.get("sku"), "sku", 40), bin_name(data), quantity(data)
        bins = find_stock(sku)
        c.require(bins[name] >= count, 409, "not enough stock")
        db.round_trip("oversold")
        bins[name] -= count
        order = {
            "id": max(g.state["orders"]) + 1,
            "user": g.user,
            "sku": sku,
            "bin": name,
            "quantity": count,
            "total_cents": count * find_item(sku)["price_cents"],
            "status": "open",
        }
        db.round_trip("order_id_twice")
        g.state["orders"][order["id"]] = order
        return order, 201

    @app.get("/orders")
    @transaction
    def list_orders():
        db.round_trip()
        return {"orders": orders_of(g.user)}

    @app.get("/orders/<int:order_id>")
    @transaction
    def get_order(order_id):
        return find_order(order_id)

    @app.post("/orders/<int:order_id>/cancel")
    @transaction
    def cancel(order_id):
        order = find_order(order_id)
        c.require(order["status"] == "open", 409, "the order is not open")
        db.round_trip("cancelled_twice")
        order["status"] = "cancelled"
        find_stock(order["sku"])[order["bin"]] += order["quantity"]
        return order

    return app


def record(url):
    anyone = c.client(url)
    ines, joel, kira = (c.client(url, headers={"Authorization": f"Bearer {t}"}) for t in USERS)

    anyone("POST", "/reset")
    ines("GET", "/items")
    ines("POST", "/items", {"sku": "GLOVE", "name": "Gloves", "price_cents": 600, "reorder_at": 4})
    ines("PATCH", "/items/GLOVE", {"name": "Work gloves"})
    joel("PATCH", "/items/GLOVE", {"price_cents": 650, "reorder_at": 6})
    joel("GET", "/items/GLOVE")
    kira("GET", "/items")
    joel("POST", "/items/GLOVE/receipts", {"bin": "back", "quantity": 24})
    joel("GET", "/items/GLOVE/stock")
    joel("POST", "/items/GLOVE/moves", {"from": "back", "to": "front", "quantity": 10})
    kira("POST", "/items/GLOVE/moves", {"from": "front", "to": "back", "quantity": 2})
    ines("GET", "/items/GLOVE/stock")

    anyone("POST", "/reset")
    joel("GET", "/items/TAPE/stock")
    tape = joel("POST", "/orders", {"sku": "TAPE", "bin": "front", "quantity": 2})
    kira("POST", "/orders", {"sku": "BOLT", "bin": "back", "quantity": 15})
    joel("GET", f"/orders/{tape['id']}")
    kira("GET", "/orders")
    joel("GET", "/account")
    ines("GET", "/account")
    joel("POST", f"/orders/{tape['id']}/cancel")
    joel("GET", "/orders")
    joel("GET", "/items/TAPE/stock")
    kira("GET", "/items/BOLT/stock")
