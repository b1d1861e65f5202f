"""A box office, in plain REST."""

from collections import Counter

from flask import Flask

from benchmarks.standins import switched_on
from benchmarks.standins.rest import field, find, refuse

RULES = {
    "price-band": "a price of 6,000 to 15,000 is refused",
    "round-hall": "a number of seats that is a multiple of 100 carries an extra field",
    "long-film": "a title over 60 characters is cut",
    "padded-guest": "a guest's name with a blank at either end is refused",
    "party": "a booking of 12 seats or more carries an extra field",
    "double-click": "the same booking twice in a row is refused",
    "nth-booking": "a show's sixth booking is refused",
    "sold-out": "a show with no seat left carries an extra field",
    "reprice-sold": "a show with a paid booking cannot change its price",
    "pay-refunded": "paying for a refunded booking answers 410, not 409",
    "silent-seat": "refunding a paid booking of 5 seats or more silently loses one",
    "silent-discount": "after a show's second change of price, a payment silently takes 1 less",
}
RECORDED = [
    ("POST", "/shows", {"title": "Vertigo", "seats": 48, "price": 9}),
    ("POST", "/shows", {"title": "Ikiru", "seats": 35, "price": 7}),
    ("PATCH", "/shows/1", {"price": 11}),
    ("POST", "/bookings", {"show_id": 1, "guest": "Noor", "seats": 2}),
    ("POST", "/bookings/1/pay", None),
    ("GET", "/bookings/1", None),
    ("POST", "/bookings/1/refund", None),
    ("GET", "/shows/1", None),
    ("GET", "/shows/9", None),
]


def create_app():
    on = switched_on(RULES)
    app = Flask(__name__)
    shows, bookings, counts, latest = {}, {}, Counter(), {}

    def shown(show):
        return show | ({"sold_out": True} if "sold-out" in on and not show["seats"] else {})

    def price():
        value = field("price", int, 1)
        if "price-band" in on and 6_000 <= value <= 15_000:
            refuse(422, "check the price")
        return value

    @app.post("/reset")
    def reset():
        for table in (shows, bookings, counts, latest):
            table.clear()
        return {}

    @app.post("/shows")
    def add_show():
        title, seats, key = field("title", str, 1), field("seats", int, 1), len(shows) + 1
        title = title[:60] if "long-film" in on else title
        shows[key] = {"id": key, "title": title, "seats": seats, "price": price(), "takings": 0}
        extra = {"standard": True} if "round-hall" in on and seats % 100 == 0 else {}
        return shows[key] | extra, 201

    @app.get("/shows/<int:key>")
    def read_show(key):
        return shown(find(shows, key))

    @app.patch("/shows/<int:key>")
    def reprice(key):
        show, value = find(shows, key), price()
        sold = any(b["show_id"] == key and b["state"] == "paid" for b in bookings.values())
        if "reprice-sold" in on and sold:
            refuse(409, "already on sale")
        counts["prices", key] += 1
        show["price"] = value
        return shown(show)

    @app.post("/bookings")
    def book():
        show = find(shows, field("show_id", int, 1))
        guest, seats = field("guest", str, 1), field("seats", int, 1)
        if "padded-guest" in on and guest != guest.strip(" "):
            refuse(422, "trim the name")
        if seats > show["seats"]:
            refuse(409, "too few seats")
        if "double-click" in on and latest.get(show["id"]) == (guest, seats):
            refuse(409, "booked twice")
        if "nth-booking" in on and counts["bookings", show["id"]] == 5:
            refuse(403, "call the box office")
        latest[show["id"]] = guest, seats
        counts["bookings", show["id"]] += 1
        show["seats"] -= seats
        key = len(bookings) + 1
        bookings[key] = {"id": key, "show_id": show["id"], "seats": seats, "state": "held"}
        return bookings[key] | ({"party": True} if "party" in on and seats >= 12 else {}), 201

    @app.get("/bookings/<int:key>")
    def read_booking(key):
        return find(bookings, key)

    @app.post("/bookings/<int:key>/pay")
    def pay(key):
        booking = find(bookings, key)
        if booking["state"] != "held":
            is_gone = "pay-refunded" in on and booking["state"] == "refunded"
            refuse(410 if is_gone else 409, "not held")
        show = shows[booking["show_id"]]
        less = "silent-discount" in on and counts["prices", show["id"]] >= 2
        show["takings"] += booking["seats"] * show["price"] - less
        booking["state"] = "paid"
        return booking

    @app.post("/bookings/<int:key>/refund")
    def refund(key):
        booking = find(bookings, key)
        if booking["state"] == "refunded":
            refuse(409, "already refunded")
        lost = "silent-seat" in on and booking["state"] == "paid" and booking["seats"] >= 5
        shows[booking["show_id"]]["seats"] += booking["seats"] - lost
        booking["state"] = "refunded"
        return booking

    return app
