"""A box office with ten races: events, orders, wallets and vouchers, behind API keys.

Kinds taken from public reports: stock oversold (simplcommerce/SimplCommerce 1111), a voucher
used twice (saleor/saleor 544, fossasia/eventyay 1398) and a value read before the lock was
taken (pretix/pretix 6067). The rest are common experience.
"""

import threading
import time
from types import SimpleNamespace

from flask import request

from . import _common as c

MISTAKES = {
    "oversold": "Two orders both pass the check on the seats left.",
    "order_id_twice": "Two orders are given the same id, the highest plus one.",
    "top_up_lost": "A top-up writes back a balance that has changed since it was read.",
    "voucher_twice": "A voucher for one use is redeemed twice.",
    "refund_twice": "Two cancellations of one order both refund it.",
    "shared_current_user": "The wallet shown is that of whoever was authenticated last.",
    "half_a_transfer": "Money is seen to have left one wallet and not reached the other.",
    "transfer_deadlock": "Opposite transfers lock the two wallets in opposite orders.",
    "duplicate_event_500": "Two events with one code pass the check, and the second gives 500.",
    "event_edit_lost": "An edit saves the whole event, undoing a change to another field.",
}

KEYS = {"key-ana": "ana", "key-ben": "ben", "key-manager": "manager"}


def _seed():
    return {
        "events": {
            1: {"id": 1, "code": "jazz", "name": "Jazz night", "price": 20, "seats": 40},
            2: {"id": 2, "code": "solo", "name": "Cello recital", "price": 35, "seats": 3},
        },
        "orders": [
            {"id": 1, "user": "ben", "event_id": 1, "quantity": 2, "total": 40, "status": "paid"}
        ],
        "wallets": {"ana": 300, "ben": 200, "manager": 0},
        "vouchers": {"WELCOME": 25, "SPRING": 10},
        "used": set(),
    }


def create_app():
    on = c.switched_on(MISTAKES)
    db, state = c.Database(on), SimpleNamespace(**_seed())
    process = SimpleNamespace(user=None)
    wallet_locks = {user: threading.Lock() for user in KEYS.values()}
    app = c.new_app(__name__, lambda e: ({"error": e.message, "field": e.field}, e.status))

    def me():
        user = KEYS.get(request.headers.get("X-Api-Key"))
        c.require(user, 401, "a valid key is required")
        process.user = user
        return user

    def manager():
        c.require(me() == "manager", 403, "for the manager only")

    def event_of(number):
        c.require(number in state.events, 404, "no such event")
        return state.events[number]

    def shown(event):
        paid = [o for o in state.orders if o["event_id"] == event["id"] and o["status"] == "paid"]
        return {**event, "seats_left": event["seats"] - sum(o["quantity"] for o in paid)}

    def order_of(number, user):
        found = [o for o in state.orders if o["id"] == number and o["user"] == user]
        c.require(found, 404, "no such order")
        return found[0]

    @app.post("/reset")
    def reset():
        with db.lock:
            vars(state).update(_seed())
        return "", 204

    @app.get("/events")
    def events():
        with db.lock:
            db.round_trip()
            return [shown(event) for event in state.events.values()]

    @app.get("/events/<int:number>")
    def event(number):
        with db.lock:
            db.round_trip()
            return shown(event_of(number))

    @app.post("/events")
    def create_event():
        manager()
        data = c.body()
        new = {
            "code": c.text(data.get("code"), "code", 40),
            "name": c.text(data.get("name"), "name", 100),
            "price": c.integer(data.get("price"), "price", 0, 1000),
            "seats": c.integer(data.get("seats"), "seats", 1, 10_000),
        }

        def free():
            return all(event["code"] != new["code"] for event in state.events.values())

        with db.lock:
            c.require(free(), 409, "is taken", "code")
            db.round_trip("duplicate_event_500")
            c.require(free(), 500, "internal error")
            new["id"] = max(state.events) + 1
            state.events[new["id"]] = new
            return shown(new), 201

    @app.patch("/events/<int:number>")
    def edit_event(number):
        manager()
        data, new = c.body(), {}
        if "name" in data:
            new["name"] = c.text(data["name"], "name", 100)
        if "price" in data:
            new["price"] = c.integer(data["price"], "price", 0, 1000)
        with db.lock:
            row = {**event_of(number), **new}
            db.round_trip("event_edit_lost")
            state.events[number] = row
            return shown(row)

    @app.post("/events/<int:number>/orders")
    def buy(number):
        user = me()
        quantity = c.integer(c.body().get("quantity"), "quantity", 1, 10)
        with db.lock:
            order_id = max(order["id"] for order in state.orders) + 1
            db.round_trip("order_id_twice")
            c.require(shown(event_of(number))["seats_left"] >= quantity, 409, "sold out")
            db.round_trip("oversold")
            total = event_of(number)["price"] * quantity
            c.require(state.wallets[user] >= total, 409, "not enough money")
            if "order_id_twice" not in on:
                order_id = max(order["id"] for order in state.orders) + 1
            state.wallets[user] -= total
            order = {"id": order_id, "user": user, "event_id": number, "quantity": quantity}
            order.update(total=total, status="paid")
            state.orders.append(order)
            return dict(order), 201

    @app.get("/orders")
    def orders():
        user = me()
        with db.lock:
            db.round_trip()
            return [dict(order) for order in state.orders if user in (order["user"], "manager")]

    @app.post("/orders/<int:number>/cancel")
    def cancel(number):
        user = me()
        with db.lock:
            order = order_of(number, user)
            c.require(order["status"] == "paid", 409, "already cancelled")
            db.round_trip("refund_twice")
            order["status"] = "cancelled"
            state.wallets[user] += order["total"]
            return dict(order)

    @app.get("/wallet")
    def wallet():
        user = me()
        time.sleep(c.ROUND_TRIP)
        user = process.user if "shared_current_user" in on else user
        with db.lock:
            return {"user": user, "balance": state.wallets[user]}

    @app.get("/wallets")
    def wallets():
        manager()
        with db.lock:
            db.round_trip()
            return {"balances": dict(state.wallets), "total": sum(state.wallets.values())}

    @app.post("/wallet/top-ups")
    def top_up():
        user = me()
        amount = c.integer(c.body().get("amount"), "amount", 1, 1000)
        with db.lock:
            balance = state.wallets[user] + amount
            db.round_trip("top_up_lost")
            state.wallets[user] = balance
            return {"user": user, "balance": balance}

    @app.post("/wallet/vouchers")
    def redeem():
        user = me()
        code = c.text(c.body().get("code"), "code", 40)
        with db.lock:
            c.require(code in state.vouchers, 404, "no such voucher")
            c.require(code not in state.used, 409, "already used")
            db.round_trip("voucher_twice")
            state.used.add(code)
            state.wallets[user] += state.vouchers[code]
            return {"user": user, "balance": state.wallets[user]}

    @app.post("/wallet/transfers")
    def transfer():
        user, data = me(), c.body()
        to = c.choice(data.get("to"), "to", set(wallet_locks) - {user})
        amount = c.integer(data.get("amount"), "amount", 1, 1000)
        first, second = (user, to) if "transfer_deadlock" in on else sorted((user, to))
        with c.row_lock(wallet_locks[first]), c.row_lock(wallet_locks[second]), db.lock:
            c.require(state.wallets[user] >= amount, 409, "not enough money")
            balance = state.wallets[user] = state.wallets[user] - amount
            db.round_trip("half_a_transfer")
            state.wallets[to] += amount
            return {"user": user, "balance": balance}

    return app


def record(url):
    anyone = c.client(url)
    ana, ben, manager = (c.client(url, headers={"X-Api-Key": key}) for key in KEYS)

    anyone("POST", "/reset")
    anyone("GET", "/events")
    order = ana("POST", "/events/2/orders", {"quantity": 2})
    ben("POST", "/events/1/orders", {"quantity": 1})
    anyone("GET", "/events/2")
    ana("GET", "/orders")
    ana("POST", f"/orders/{order['id']}/cancel")
    ana("GET", "/wallet")
    manager("GET", "/orders")

    anyone("POST", "/reset")
    ana("POST", "/wallet/top-ups", {"amount": 50})
    ben("POST", "/wallet/vouchers", {"code": "WELCOME"})
    ana("POST", "/wallet/transfers", {"to": "ben", "amount": 30})
    ben("GET", "/wallet")
    ben("POST", "/wallet/transfers", {"to": "ana", "amount": 10})
    ana("GET", "/wallet")
    manager("GET", "/wallets")

    anyone("POST", "/reset")
    new = {"code": "folk", "name": "Folk evening", "price": 15, "seats": 60}
    path = f"/events/{manager('POST', '/events', new)['id']}"
    manager("PATCH", path, {"price": 18})
    manager("PATCH", path, {"name": "Folk evening with guests"})
    anyone("GET", path)
    anyone("GET", "/events")
