"""A plain REST service. With no hidden rule it is the replica."""

from collections import Counter

from flask import Flask

from benchmarks.standins import switched_on
from benchmarks.standins.rest import field, find, refuse

RULES = {
    "price-ceiling": "a price over 100,000 is refused",
    "order-ceiling": "an order of more than 50 is refused, stock or not",
    "item-cap": "the seventh item is refused",
    "nth-update": "the fourth update of an item is refused",
    "long-name": "a name is cut to 40 characters",
    "duplicate-name": "a name that is taken is refused",
    "delete-order": "an item with an open order cannot be deleted",
    "cancel-twice": "cancelling twice answers 410",
    "sold-out-flag": "an item with no stock carries an extra field",
    "bulk-flag": "an order worth 5,000 or more carries an extra field",
    "silent-restock": "cancelling an order of 10 or more silently returns one too few",
    "silent-markup": "the third order of an item silently raises its price",
}
RECORDED = [
    ("POST", "/items", {"name": "Lamp", "price": 30, "stock": 20}),
    ("POST", "/items", {"name": "Desk", "price": 120, "stock": 5}),
    ("GET", "/items/1", None),
    ("PATCH", "/items/1", {"price": 35}),
    ("POST", "/orders", {"item_id": 1, "quantity": 2}),
    ("GET", "/orders/1", None),
    ("POST", "/orders/1/cancel", None),
    ("DELETE", "/items/2", None),
    ("GET", "/items", None),
    ("GET", "/items/9", None),
]


def create_app():
    on = switched_on(RULES)
    app = Flask(__name__)
    items, orders, counts = {}, {}, Counter()

    def price():
        value = field("price", int, 1)
        if "price-ceiling" in on and value > 100_000:
            refuse(422, "too dear")
        return value

    def shown(item):
        return item | ({"sold_out": True} if "sold-out-flag" in on and not item["stock"] else {})

    @app.post("/reset")
    def reset():
        for table in (items, orders, counts):
            table.clear()
        return {}

    @app.post("/items")
    def create_item():
        name, stock = field("name", str, 1), field("stock", int, 0)
        item = {"name": name[:40] if "long-name" in on else name, "price": price(), "stock": stock}
        if "item-cap" in on and counts["items"] == 6:
            refuse(409, "catalogue full")
        if "duplicate-name" in on and any(other["name"] == name for other in items.values()):
            refuse(409, "name taken")
        counts["items"] += 1
        items[counts["items"]] = item | {"id": counts["items"]}
        return shown(items[counts["items"]]), 201

    @app.get("/items")
    def list_items():
        return [shown(item) for item in items.values()]

    @app.get("/items/<int:key>")
    def read_item(key):
        return shown(find(items, key))

    @app.patch("/items/<int:key>")
    def update_item(key):
        item, value = find(items, key), price()
        counts["updates", key] += 1
        if "nth-update" in on and counts["updates", key] == 4:
            refuse(423, "frozen")
        item["price"] = value
        return shown(item)

    @app.delete("/items/<int:key>")
    def delete_item(key):
        find(items, key)
        waiting = any(o["item_id"] == key and o["open"] for o in orders.values())
        if "delete-order" in on and waiting:
            refuse(409, "on order")
        del items[key]
        return "", 204

    @app.post("/orders")
    def create_order():
        item, quantity = find(items, field("item_id", int, 1)), field("quantity", int, 1)
        if quantity > item["stock"]:
            refuse(409, "out of stock")
        if "order-ceiling" in on and quantity > 50:
            refuse(422, "too many")
        item["stock"] -= quantity
        key = len(orders) + 1
        orders[key] = {"id": key, "item_id": item["id"], "quantity": quantity, "open": True}
        extra = {"bulk": True} if "bulk-flag" in on and quantity * item["price"] >= 5000 else {}
        counts["orders", item["id"]] += 1
        if "silent-markup" in on and counts["orders", item["id"]] == 3:
            item["price"] += 1
        return orders[key] | extra, 201

    @app.get("/orders/<int:key>")
    def read_order(key):
        return find(orders, key)

    @app.post("/orders/<int:key>/cancel")
    def cancel_order(key):
        order = find(orders, key)
        if not order["open"] and "cancel-twice" in on:
            refuse(410, "already cancelled")
        if order["open"] and order["item_id"] in items:
            lost = "silent-restock" in on and order["quantity"] >= 10
            items[order["item_id"]]["stock"] += order["quantity"] - lost
        order["open"] = False
        return order

    return app
