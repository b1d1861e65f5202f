"""Prepaid parking, in plain REST."""

from collections import Counter

from flask import Flask

from benchmarks.standins import switched_on
from benchmarks.standins.rest import field, find, refuse

RULES = {
    "top-up-band": "a top-up of 30,000 to 80,000 is held for review",
    "round-top-up": "a top-up of a multiple of 1,000 carries an extra field",
    "repeated-top-up": "the same top-up twice in a row is refused",
    "short-plate": "a plate of one or two characters is refused",
    "plate-case": "a plate is kept in capitals",
    "overnight": "a stay of 600 minutes or more carries an extra field",
    "nth-stay": "a card's fifth stay is refused",
    "extend-ended": "a stay that has ended cannot be extended",
    "close-parked": "a card with a running stay cannot be closed",
    "empty-card": "a card with nothing on it carries an extra field",
    "silent-fee": "ending a stay that was extended twice silently costs 1",
    "silent-bonus": "a card's fourth top-up silently adds 5 when its next stay starts",
}
RECORDED = [
    ("POST", "/cards", {"plate": "AB123", "credit": 90}),
    ("POST", "/cards", {"plate": "ZX987", "credit": 15}),
    ("POST", "/cards/1/top-ups", {"amount": 45}),
    ("POST", "/stays", {"card_id": 1, "minutes": 20}),
    ("PATCH", "/stays/1", {"minutes": 7}),
    ("GET", "/stays/1", None),
    ("POST", "/stays/1/end", None),
    ("GET", "/cards/1", None),
    ("DELETE", "/cards/2", None),
    ("GET", "/cards/7", None),
]


def create_app():
    on = switched_on(RULES)
    app = Flask(__name__)
    cards, stays, counts, last_top_up = {}, {}, Counter(), {}

    def shown(card):
        return card | ({"empty": True} if "empty-card" in on and not card["credit"] else {})

    def charge(card, minutes):
        if minutes > card["credit"]:
            refuse(402, "top up first")
        card["credit"] -= minutes

    @app.post("/reset")
    def reset():
        for table in (cards, stays, counts, last_top_up):
            table.clear()
        return {}

    @app.post("/cards")
    def issue_card():
        plate, credit = field("plate", str, 1), field("credit", int, 0)
        if "short-plate" in on and len(plate) < 3:
            refuse(422, "no such plate")
        counts["cards"] += 1
        key = counts["cards"]
        plate = plate.upper() if "plate-case" in on else plate
        cards[key] = {"id": key, "plate": plate, "credit": credit}
        return shown(cards[key]), 201

    @app.get("/cards/<int:key>")
    def read_card(key):
        return shown(find(cards, key))

    @app.delete("/cards/<int:key>")
    def close_card(key):
        find(cards, key)
        parked = any(stay["card_id"] == key and stay["running"] for stay in stays.values())
        if "close-parked" in on and parked:
            refuse(409, "still parked")
        del cards[key]
        return "", 204

    @app.post("/cards/<int:key>/top-ups")
    def top_up(key):
        card, amount = find(cards, key), field("amount", int, 1)
        if "top-up-band" in on and 30_000 <= amount <= 80_000:
            refuse(423, "held for review")
        if "repeated-top-up" in on and last_top_up.get(key) == amount:
            refuse(409, "sent twice")
        last_top_up[key] = amount
        counts["top-ups", key] += 1
        counts["bonus", key] += 5 * ("silent-bonus" in on and counts["top-ups", key] == 4)
        card["credit"] += amount
        extra = {"voucher": True} if "round-top-up" in on and amount % 1000 == 0 else {}
        return {"card_id": key, "amount": amount} | extra

    @app.post("/stays")
    def start_stay():
        card, minutes = find(cards, field("card_id", int, 1)), field("minutes", int, 1)
        if "nth-stay" in on and counts["stays", card["id"]] == 4:
            refuse(403, "too many stays")
        charge(card, minutes)
        counts["stays", card["id"]] += 1
        card["credit"] += counts.pop(("bonus", card["id"]), 0)
        key = len(stays) + 1
        stays[key] = {"id": key, "card_id": card["id"], "minutes": minutes, "running": True}
        extra = {"overnight": True} if "overnight" in on and minutes >= 600 else {}
        return stays[key] | extra, 201

    @app.get("/stays/<int:key>")
    def read_stay(key):
        return find(stays, key)

    @app.patch("/stays/<int:key>")
    def extend_stay(key):
        stay, minutes = find(stays, key), field("minutes", int, 1)
        if "extend-ended" in on and not stay["running"]:
            refuse(410, "already ended")
        charge(find(cards, stay["card_id"]), minutes)
        counts["extensions", key] += 1
        stay["minutes"] += minutes
        return stay

    @app.post("/stays/<int:key>/end")
    def end_stay(key):
        stay = find(stays, key)
        owes = "silent-fee" in on and stay["running"] and counts["extensions", key] >= 2
        if owes and stay["card_id"] in cards:
            cards[stay["card_id"]]["credit"] -= 1
        stay["running"] = False
        return stay

    return app
