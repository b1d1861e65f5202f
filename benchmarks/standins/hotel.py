"""A hotel's front desk, in plain REST. The search was never tuned on it."""

from collections import Counter

from flask import Flask

from benchmarks.standins import switched_on
from benchmarks.standins.rest import field, find, refuse

RULES = {
    "rate-band": "a rate of 800 to 1,200 is refused",
    "fortnight": "a stay of a multiple of 14 nights carries an extra field",
    "round-charge": "a charge of a multiple of 500 carries an extra field",
    "double-charge": "the same charge twice in a row is refused",
    "nth-charge": "a stay's eighth charge is refused",
    "room-cap": "the eleventh room is refused",
    "numeric-guest": "a guest's name with a digit is refused",
    "long-item": "a charge's description is cut to 30 characters",
    "late-charge": "a charge after check-out answers 410, not 409",
    "rate-in-use": "a room with a guest in it cannot change its rate",
    "silent-service": "check-out silently adds 10 if the charges come to over 2,000",
    "silent-wear": "a room's third check-out silently lowers its rate by 1",
}
RECORDED = [
    ("POST", "/rooms", {"label": "Garden", "rate": 85}),
    ("POST", "/rooms", {"label": "Attic", "rate": 60}),
    ("PATCH", "/rooms/2", {"rate": 65}),
    ("POST", "/stays", {"room_id": 1, "guest": "Imke", "nights": 3}),
    ("POST", "/stays/1/check-in", None),
    ("POST", "/stays/1/charges", {"item": "Breakfast", "amount": 18}),
    ("POST", "/stays/1/check-out", None),
    ("GET", "/stays/1", None),
    ("GET", "/rooms/1", None),
    ("GET", "/rooms/8", None),
]


def create_app():
    on = switched_on(RULES)
    app = Flask(__name__)
    rooms, stays, counts, last_charge = {}, {}, Counter(), {}

    def rate():
        value = field("rate", int, 1)
        if "rate-band" in on and 800 <= value <= 1200:
            refuse(422, "ask the manager")
        return value

    def stay_that_is(state, key):
        stay = find(stays, key)
        return stay if stay["state"] == state else refuse(409, f"not {state}")

    @app.post("/reset")
    def reset():
        for table in (rooms, stays, counts, last_charge):
            table.clear()
        return {}

    @app.post("/rooms")
    def add_room():
        room = {"id": len(rooms) + 1, "label": field("label", str), "rate": rate()}
        if "room-cap" in on and len(rooms) == 10:
            refuse(409, "no more floors")
        rooms[room["id"]] = room
        return room, 201

    @app.get("/rooms/<int:key>")
    def read_room(key):
        return find(rooms, key)

    @app.patch("/rooms/<int:key>")
    def change_rate(key):
        room, value = find(rooms, key), rate()
        is_taken = any(s["room_id"] == key and s["state"] == "in" for s in stays.values())
        if "rate-in-use" in on and is_taken:
            refuse(409, "occupied")
        room["rate"] = value
        return room

    @app.post("/stays")
    def book():
        room = find(rooms, field("room_id", int))
        guest, nights, key = field("guest", str), field("nights", int), len(stays) + 1
        if "numeric-guest" in on and any(map(str.isdigit, guest)):
            refuse(422, "not a name")
        stays[key] = {"id": key, "room_id": room["id"], "state": "booked"}
        stays[key]["bill"] = nights * room["rate"]
        extra = {"package": True} if "fortnight" in on and nights % 14 == 0 else {}
        return stays[key] | extra, 201

    @app.get("/stays/<int:key>")
    def read_stay(key):
        return find(stays, key)

    @app.post("/stays/<int:key>/check-in")
    def check_in(key):
        stay_that_is("booked", key)["state"] = "in"
        return {"state": "in"}

    @app.post("/stays/<int:key>/charges")
    def charge(key):
        if "late-charge" in on and find(stays, key)["state"] == "out":
            refuse(410, "checked out")
        stay, item, amount = stay_that_is("in", key), field("item", str), field("amount", int)
        if "double-charge" in on and last_charge.get(key) == (item, amount):
            refuse(409, "charged twice")
        if "nth-charge" in on and counts["charges", key] == 7:
            refuse(402, "settle first")
        last_charge[key] = item, amount
        counts["charges", key] += 1
        counts["charged", key] += amount
        stay["bill"] += amount
        extra = {"voucher": True} if "round-charge" in on and amount % 500 == 0 else {}
        return {"item": item[:30] if "long-item" in on else item} | extra

    @app.post("/stays/<int:key>/check-out")
    def check_out(key):
        stay = stay_that_is("in", key)
        stay["state"], room = "out", rooms[stay["room_id"]]
        stay["bill"] += 10 * ("silent-service" in on and counts["charged", key] > 2000)
        counts["check-outs", room["id"]] += 1
        room["rate"] -= "silent-wear" in on and counts["check-outs", room["id"]] == 3
        return {"state": "out"}

    return app
