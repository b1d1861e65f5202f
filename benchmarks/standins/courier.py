"""A courier, in plain REST. Written after the search was tuned: never tune it on these."""

from collections import Counter

from flask import Flask

from benchmarks.standins import switched_on
from benchmarks.standins.rest import field, find, refuse

RULES = {
    "weight-band": "a parcel of 20,000 to 45,000 grams carries an extra field",
    "round-value": "a value that is a multiple of 1,000 is refused",
    "long-address": "an address over 80 characters is refused",
    "shouted-name": "a sender's name in capitals is stored in lower case",
    "large-credit": "a purchase of over 500,000 in credit is refused",
    "same-parcel": "the same parcel twice in a row is refused",
    "nth-parcel": "a sender's seventh parcel carries an extra field",
    "third-attempt": "a parcel's third failed delivery sends it back",
    "cancel-attempted": "a parcel cannot be cancelled after a failed delivery",
    "attempt-cancelled": "an attempt on a cancelled parcel answers 410, not 409",
    "silent-refund": "cancelling a parcel under 100 grams silently refunds 1 less",
    "silent-credit": "a sender's fourth purchase of credit silently adds 5",
}
RECORDED = [
    ("POST", "/senders", {"name": "Marit"}),
    ("POST", "/senders/1/credit", {"cents": 9000}),
    ("POST", "/parcels", {"sender_id": 1, "to": "4 Mill Lane", "grams": 750, "value": 35}),
    ("POST", "/parcels", {"sender_id": 1, "to": "9 Quay Street", "grams": 1200, "value": 80}),
    ("POST", "/parcels/1/attempt", None),
    ("POST", "/parcels/2/cancel", None),
    ("GET", "/parcels/1", None),
    ("GET", "/senders/1", None),
    ("GET", "/parcels/8", None),
]
POSTAGE = 450


def create_app():
    on = switched_on(RULES)
    app = Flask(__name__)
    senders, parcels, counts, latest = {}, {}, Counter(), {}

    @app.post("/reset")
    def reset():
        for table in (senders, parcels, counts, latest):
            table.clear()
        return {}

    @app.post("/senders")
    def add_sender():
        name, key = field("name", str), len(senders) + 1
        name = name.lower() if "shouted-name" in on and name.isupper() else name
        senders[key] = {"id": key, "name": name, "credit": 0}
        return senders[key], 201

    @app.get("/senders/<int:key>")
    def read_sender(key):
        return find(senders, key)

    @app.post("/senders/<int:key>/credit")
    def buy_credit(key):
        sender, cents = find(senders, key), field("cents", int)
        if "large-credit" in on and cents > 500_000:
            refuse(422, "ask for an invoice")
        counts["purchases", key] += 1
        sender["credit"] += cents + 5 * ("silent-credit" in on and counts["purchases", key] == 4)
        return {"bought": cents}

    @app.post("/parcels")
    def send():
        sender = find(senders, field("sender_id", int))
        to, grams, value = field("to", str), field("grams", int), field("value", int)
        if "long-address" in on and len(to) > 80:
            refuse(422, "long address")
        if "round-value" in on and value % 1000 == 0:
            refuse(422, "give the exact value")
        if sender["credit"] < POSTAGE:
            refuse(402, "no credit")
        if "same-parcel" in on and latest.get(sender["id"]) == (to, grams, value):
            refuse(409, "sent twice")
        latest[sender["id"]] = to, grams, value
        sender["credit"] -= POSTAGE
        counts["parcels", sender["id"]] += 1
        key = len(parcels) + 1
        parcels[key] = {"id": key, "sender_id": sender["id"], "grams": grams, "state": "out"}
        extra = {"freight": True} if "weight-band" in on and 20_000 <= grams <= 45_000 else {}
        if "nth-parcel" in on and counts["parcels", sender["id"]] == 7:
            extra["regular"] = True
        return parcels[key] | extra, 201

    @app.get("/parcels/<int:key>")
    def read_parcel(key):
        return find(parcels, key)

    @app.post("/parcels/<int:key>/attempt")
    def fail_to_deliver(key):
        parcel = find(parcels, key)
        if parcel["state"] != "out":
            is_gone = "attempt-cancelled" in on and parcel["state"] == "cancelled"
            refuse(410 if is_gone else 409, "not out")
        counts["attempts", key] += 1
        if "third-attempt" in on and counts["attempts", key] == 3:
            parcel["state"] = "returned"
        return parcel

    @app.post("/parcels/<int:key>/cancel")
    def cancel(key):
        parcel = find(parcels, key)
        if parcel["state"] != "out":
            refuse(409, "not out")
        if "cancel-attempted" in on and counts["attempts", key]:
            refuse(403, "already on its way")
        less = "silent-refund" in on and parcel["grams"] < 100
        senders[parcel["sender_id"]]["credit"] += POSTAGE - less
        parcel["state"] = "cancelled"
        return parcel

    return app
