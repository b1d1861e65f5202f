"""Tutoring: POST /sessions, camelCase, skip/take, `orderBy=x:desc`, problem details, UUIDs.

Kinds taken from public reports: zero values lost in an update, ties without the id to break them,
a total that counts hidden rows, case folding beyond ASCII, and permissions that stop at the
parent resource. The rest are common experience.
"""

import uuid
from datetime import datetime
from decimal import ROUND_HALF_UP, Decimal
from types import SimpleNamespace

from flask import request

from . import _common as c

MISTAKES = {
    "private_notes_listed": "A student sees the tutor's private notes on a lesson.",
    "stranger_gets_403": "Another's lesson gives 403, not 404.",
    "any_tutor_edits_offer": "Editing an offer checks the role but not the owner.",
    "student_books_for_another": "A student can name another student, as only the office may.",
    "total_counts_unlisted": "The total of offers counts those that the caller cannot see.",
    "search_folds_ascii_only": "The search ignores case only for ASCII letters.",
    "search_as_one_phrase": "The words of a search must be adjacent and in order.",
    "first_status_only": "Only the first of several statuses is used.",
    "ties_by_start": "Lessons that tie in a sort come by start, not in order of booking.",
    "level_sorts_by_name": "Levels sort alphabetically, not from easiest to hardest.",
    "large_take_refused": "A take above the maximum is refused, not capped.",
    "unrated_counts_as_zero": "A finished lesson without a rating lowers the average.",
    "zero_values_not_saved": "An update of an offer skips false, zero and empty text.",
    "back_to_back_clashes": "A lesson that starts as another ends counts as a clash.",
    "cancelled_blocks_slot": "A cancelled lesson still takes up its time.",
    "blank_title_accepted": "A title of only spaces passes, and is stored empty.",
    "title_limit_in_bytes": "The length of a title is counted in bytes.",
    "title_unique_across_tutors": "A title must be unique among all offers, not a tutor's own.",
    "move_reprices_lesson": "Editing a lesson prices it at the offer's rate of today.",
    "delete_takes_history": "Deleting an offer deletes its past lessons too.",
}

ROLES = {"tara": "tutor", "theo": "tutor", "sam": "student", "office": "office"}
STUDENTS = ("sam", "noor")  # Noor has no account: the office books for her.
LEVELS = ("beginner", "intermediate", "advanced")
STATUSES = ("booked", "completed", "cancelled")
LONGEST_PAGE = 50


def _id(number):
    return str(uuid.uuid5(uuid.NAMESPACE_OID, f"tutoring.{number}"))


def _table(base, columns, rows):
    return {
        _id(n): {"id": _id(n), **dict(zip(columns.split(), row, strict=True))}
        for n, row in enumerate(rows, base + 1)
    }


def _seed():
    offers = [
        ("tara", "Algebra basics", "maths", "beginner", 3000, True, "Equations and graphs."),
        ("tara", "Calculus for exams", "maths", "advanced", 4500, True, None),
        ("theo", "French conversation", "french", "intermediate", 3600, True, "Talk in a café."),
        ("theo", "Écrire en français", "french", "beginner", 2800, True, "Letters and essays."),
        ("theo", "Piano scales", "music", "beginner", 2400, False, None),
    ]
    lessons = [
        (1, "tara", "sam", "2031-05-05T15:00:00Z", 60, 3000, "completed", 5, "Fractions"),
        (1, "tara", "sam", "2031-05-19T15:00:00Z", 60, 3000, "booked", None, None),
        (3, "theo", "sam", "2031-05-13T17:00:00Z", 45, 3600, "booked", None, "Travel"),
        (2, "tara", "noor", "2031-05-14T10:00:00Z", 60, 4500, "booked", None, "Limits"),
        (3, "theo", "noor", "2031-05-06T17:00:00Z", 90, 3600, "completed", 4, None),
        (4, "theo", "sam", "2031-05-08T09:00:00Z", 30, 2800, "cancelled", None, None),
    ]
    notes = [
        (_id(11), "tara", "Do page 12 for next time.", False),
        (_id(15), "theo", "Needs more practice with tenses.", True),
    ]
    columns = "offerId tutor student startsAt minutes rateCents status rating topic"
    return {
        "offers": _table(0, "tutor title subject level rateCents listed description", offers),
        "lessons": _table(10, columns, [(_id(row[0]), *row[1:]) for row in lessons]),
        "notes": _table(20, "lessonId author text private", notes),
        "tokens": {},
        "serial": 100,
    }


def _problem(error):
    status = 400 if error.status == 422 else error.status
    problem = {"status": status, "title": error.message}
    if error.field:
        problem.update(title="Invalid request", errors={error.field: [error.message]})
    return problem, status, {"Content-Type": "application/problem+json"}


def _price(lesson):
    return (lesson["rateCents"] * lesson["minutes"] + 30) // 60


def _span(lesson):
    start = datetime.fromisoformat(lesson["startsAt"]).timestamp()
    return start, start + 60 * lesson["minutes"]


def _optional(check):
    return lambda value, field: None if value is None else check(value, field)


def create_app():
    on = c.switched_on(MISTAKES)
    db = SimpleNamespace(**_seed())
    app = c.new_app(__name__, _problem)

    def title(value, field):
        size = len
        if "title_limit_in_bytes" in on:
            size = lambda v: len(v.encode(errors="replace"))  # noqa: E731
        return c.text(value, field, 40, blank=value and "blank_title_accepted" in on, size=size)

    offer_checks = {
        "title": title,
        "subject": lambda v, f: c.text(v, f, 30).lower(),
        "level": lambda v, f: c.choice(v, f, LEVELS),
        "rateCents": lambda v, f: c.integer(v, f, 0, 100_000),
        "listed": c.boolean,
        "description": _optional(lambda v, f: c.text(v, f, 1000, blank=True)),
    }
    lesson_checks = {
        "startsAt": c.moment,
        "minutes": lambda v, f: c.integer(v, f, 15, 240),
        "topic": _optional(lambda v, f: c.text(v, f, 100, blank=True)),
    }
    note_checks = {"text": lambda v, f: c.text(v, f, 1000), "private": c.boolean}

    def fields(checks, base):
        data = {**base, **c.body()}
        return {name: check(data.get(name), name) for name, check in checks.items()}

    def next_id():
        db.serial += 1
        return _id(db.serial)

    def insert(table, row):
        key = next_id()
        table[key] = {"id": key, **row}
        return table[key]

    def me(*roles):
        user = db.tokens.get(c.bearer())
        c.require(user, 401, "Unauthorized")
        c.require(not roles or ROLES[user] in roles, 403, "Forbidden")
        return user

    def among(*users):
        return me() in (*users, "office")

    def page(rows, total=None):
        skip, take = c.query_int("skip", 0), c.query_int("take", 10, 1)
        c.valid(take <= LONGEST_PAGE or "large_take_refused" not in on, "take", "is too large")
        end = skip + min(take, LONGEST_PAGE)
        total = len(rows) if total is None else total
        return {"items": rows[skip:end], "totalCount": total, "hasMore": end < len(rows)}

    def in_order(rows, default, **keys):
        name, _, direction = (request.args.get("orderBy") or default).partition(":")
        descending = c.choice(direction or "asc", "orderBy", ("asc", "desc")) == "desc"
        return c.ordered(rows, keys[c.choice(name, "orderBy", keys)], descending)

    def fold(words):
        if "search_folds_ascii_only" in on:
            return "".join(letter.lower() if letter.isascii() else letter for letter in words)
        return words.lower()

    def visible(offer):
        return among(offer["tutor"]) or offer["listed"]

    def offer_of(key):
        me()
        c.require(key in db.offers and visible(db.offers[key]), 404, "Offer not found")
        return db.offers[key]

    def check_title(offer):
        for other in db.offers.values():
            rival = other["tutor"] == offer["tutor"] or "title_unique_across_tutors" in on
            same = other["title"].lower() == offer["title"].lower()
            c.require(not (rival and same) or other["id"] == offer.get("id"), 409, "Title in use")

    def lesson_of(key):
        me()
        lesson = db.lessons.get(key)
        c.require(lesson, 404, "Lesson not found")
        allowed = among(lesson["tutor"], lesson["student"])
        c.require(allowed or "stranger_gets_403" not in on, 403, "Forbidden")
        c.require(allowed, 404, "Lesson not found")
        return lesson

    def booked(key):
        lesson = lesson_of(key)
        c.require(lesson["status"] == "booked", 409, f"Lesson is {lesson['status']}")
        return lesson

    def check_slot(lesson):
        start, end = _span(lesson)
        for other in db.lessons.values():
            if other["id"] == lesson.get("id") or other["tutor"] != lesson["tutor"]:
                continue
            if other["status"] == "cancelled" and "cancelled_blocks_slot" not in on:
                continue
            other_start, other_end = _span(other)
            gap = max(start, other_start) - min(end, other_end)
            clear = gap > 0 if "back_to_back_clashes" in on else gap >= 0
            c.require(clear, 409, "The tutor is busy then")

    def shown(lesson):
        return {**lesson, "priceCents": _price(lesson)}

    @app.post("/reset")
    def reset():
        vars(db).update(_seed())
        return "", 204

    @app.post("/sessions")
    def login():
        data = c.body()
        user = c.text(data.get("username"), "username", 40).lower()
        c.require(user in ROLES and data.get("password") == f"{user}-secret", 401, "Unauthorized")
        token = f"{user}.{next_id()}"
        db.tokens[token] = user
        return {"token": token, "username": user, "role": ROLES[user]}, 201

    @app.get("/offers")
    def offers():
        me()
        rows, args = list(db.offers.values()), request.args
        if subject := args.get("subject"):
            rows = [r for r in rows if r["subject"] == subject.lower()]
        if level := args.get("level"):
            c.choice(level, "level", LEVELS)
            rows = [r for r in rows if r["level"] == level]
        if (most := c.query_int("maxRateCents", None)) is not None:
            rows = [r for r in rows if r["rateCents"] <= most]
        query = fold(args.get("text", "").strip())
        for word in [query] if "search_as_one_phrase" in on else query.split():
            rows = [r for r in rows if word in fold(f"{r['title']}\n{r['description'] or ''}")]
        total = len(rows) if "total_counts_unlisted" in on else None
        rows = in_order(
            [r for r in rows if visible(r)],
            "title",
            title=lambda r: r["title"].lower(),
            rateCents=lambda r: r["rateCents"],
            level=lambda r: r["level"] if "level_sorts_by_name" in on else LEVELS.index(r["level"]),
        )
        return page(rows, total)

    @app.post("/offers")
    def add_offer():
        offer = {"tutor": me("tutor"), **fields(offer_checks, {"listed": True})}
        check_title(offer)
        return insert(db.offers, offer), 201

    @app.get("/offers/<key>")
    def show_offer(key):
        return offer_of(key)

    @app.patch("/offers/<key>")
    def edit_offer(key):
        me("tutor", "office")
        offer = offer_of(key)
        c.require(among(offer["tutor"]) or "any_tutor_edits_offer" in on, 403, "Forbidden")
        new = fields(offer_checks, offer)
        if "zero_values_not_saved" in on:
            new = {name: value for name, value in new.items() if value or value is None}
        check_title({**offer, **new})
        offer.update(new)
        return offer

    @app.delete("/offers/<key>")
    def delete_offer(key):
        c.require(among(offer_of(key)["tutor"]), 403, "Forbidden")
        rows = [r for r in db.lessons.values() if r["offerId"] == key]
        c.require(all(r["status"] != "booked" for r in rows), 409, "Offer has booked lessons")
        for lesson in rows:
            lesson["offerId"] = None
            if "delete_takes_history" in on:
                del db.lessons[lesson["id"]]
        del db.offers[key]
        return "", 204

    @app.get("/lessons")
    def lessons():
        me()
        args = request.args
        rows = [shown(r) for r in db.lessons.values() if among(r["tutor"], r["student"])]
        if args.get("status"):
            wanted = [c.choice(s, "status", STATUSES) for s in args["status"].split(",")]
            wanted = wanted[:1] if "first_status_only" in on else wanted
            rows = [r for r in rows if r["status"] in wanted]
        if tutor := args.get("tutor"):
            rows = [r for r in rows if r["tutor"] == tutor]
        if since := args.get("since"):
            since = c.day(since, "since")
            rows = [r for r in rows if r["startsAt"] >= since]
        if "ties_by_start" in on:
            rows.sort(key=lambda r: r["startsAt"])
        keys = {
            name: lambda r, name=name: r[name] for name in ("startsAt", "minutes", "priceCents")
        }
        return page(in_order(rows, "startsAt", **keys))

    @app.post("/lessons")
    def book():
        user, data = me("student", "office"), c.body()
        offer = offer_of(c.text(data.get("offerId"), "offerId", 40))
        student = c.choice(data.get("student", user), "student", STUDENTS)
        c.require(among(student) or "student_books_for_another" in on, 403, "Forbidden")
        lesson = fields(lesson_checks, {"minutes": 60})
        lesson.update(offerId=offer["id"], tutor=offer["tutor"], rateCents=offer["rateCents"])
        lesson.update(student=student, status="booked", rating=None)
        check_slot(lesson)
        return shown(insert(db.lessons, lesson)), 201

    @app.get("/lessons/<key>")
    def show_lesson(key):
        return shown(lesson_of(key))

    @app.patch("/lessons/<key>")
    def move(key):
        lesson = booked(key)
        new = {**lesson, **fields(lesson_checks, lesson)}
        check_slot(new)
        if "move_reprices_lesson" in on:
            new["rateCents"] = db.offers[lesson["offerId"]]["rateCents"]
        lesson.update(new)
        return shown(lesson)

    @app.post("/lessons/<key>/cancel")
    def cancel(key):
        booked(key)["status"] = "cancelled"
        return shown(db.lessons[key])

    @app.post("/lessons/<key>/complete")
    def complete(key):
        lesson = booked(key)
        c.require(among(lesson["tutor"]), 403, "Forbidden")
        lesson["status"] = "completed"
        return shown(lesson)

    @app.put("/lessons/<key>/rating")
    def rate(key):
        lesson = lesson_of(key)
        c.require(among(lesson["student"]), 403, "Forbidden")
        c.require(lesson["status"] == "completed", 409, f"Lesson is {lesson['status']}")
        lesson["rating"] = c.integer(c.body().get("rating"), "rating", 1, 5)
        return shown(lesson)

    @app.get("/lessons/<key>/notes")
    def notes(key):
        lesson_of(key)
        rows = [r for r in db.notes.values() if r["lessonId"] == key]
        if "private_notes_listed" not in on:
            rows = [r for r in rows if not r["private"] or among(r["author"])]
        return page(rows)

    @app.post("/lessons/<key>/notes")
    def add_note(key):
        c.require(among(lesson_of(key)["tutor"]), 403, "Forbidden")
        note = fields(note_checks, {"private": False})
        return insert(db.notes, {**note, "lessonId": key, "author": me()}), 201

    @app.get("/tutors/<name>/summary")
    def summary(name):
        c.require(among(name), 403, "Forbidden")
        c.require(ROLES.get(name) == "tutor", 404, "Tutor not found")
        done = [r for r in db.lessons.values() if (r["tutor"], r["status"]) == (name, "completed")]
        stars = [r["rating"] or 0 for r in done if r["rating"] or "unrated_counts_as_zero" in on]
        average = None
        if stars:
            mean = Decimal(sum(stars)) / len(stars)
            average = float(mean.quantize(Decimal("0.1"), ROUND_HALF_UP))
        earned = sum(map(_price, done))
        return {"lessonsGiven": len(done), "earnedCents": earned, "averageRating": average}

    return c.one_at_a_time(app)


def record(url):
    anyone = c.client(url)

    def login(name):
        session = anyone("POST", "/sessions", {"username": name, "password": f"{name}-secret"})
        return c.client(url, headers={"Authorization": f"Bearer {session['token']}"})

    anyone("POST", "/reset")
    sam, tara = login("sam"), login("tara")
    sam("GET", "/offers?subject=french&orderBy=rateCents:desc")
    sam("GET", "/offers?level=advanced&maxRateCents=5000&orderBy=title")
    offer = sam("GET", "/offers?text=algebra+basics")["items"][0]["id"]
    sam("GET", f"/offers/{offer}")
    new = {"offerId": offer, "startsAt": "2031-05-21T16:00:00+02:00", "minutes": 60}
    path = f"/lessons/{sam('POST', '/lessons', {**new, 'topic': 'Graphs'})['id']}"
    sam("PATCH", path, {"startsAt": "2031-05-22T14:00:00Z", "minutes": 90})
    tara("POST", f"{path}/complete")
    tara("POST", f"{path}/notes", {"text": "Try the first five exercises.", "private": False})
    sam("GET", f"{path}/notes")
    sam("PUT", f"{path}/rating", {"rating": 4})
    sam("GET", path)
    tara("GET", "/tutors/tara/summary")
    tara("GET", "/lessons?status=completed&orderBy=minutes:desc")

    anyone("POST", "/reset")
    theo = login("theo")
    new = {
        "title": "Guitar chords",
        "subject": "music",
        "level": "intermediate",
        "rateCents": 3200,
        "listed": False,
        "description": "Bring your own guitar.",
    }
    path = f"/offers/{theo('POST', '/offers', new)['id']}"
    theo("PATCH", path, {"title": "Guitar chords and songs", "rateCents": 3400, "listed": True})
    theo("GET", "/offers?subject=music&orderBy=level")
    theo("GET", "/offers?skip=2&take=2")
    lesson = theo("GET", "/lessons?status=booked")["items"][0]["id"]
    theo("POST", f"/lessons/{lesson}/notes", {"text": "Bring the map.", "private": True})
    theo("GET", f"/lessons/{lesson}/notes")
    theo("DELETE", path)

    anyone("POST", "/reset")
    office = login("office")
    offer = office("GET", "/offers")["items"][1]["id"]
    new = {"offerId": offer, "student": "noor", "startsAt": "2031-05-27T10:00:00Z", "minutes": 45}
    lesson = office("POST", "/lessons", new)["id"]
    office("GET", "/lessons?tutor=tara&since=2031-05-10&status=booked,completed")
    office("POST", f"/lessons/{lesson}/cancel")
    office("GET", "/lessons?tutor=theo&orderBy=priceCents:asc")
    office("GET", "/lessons?orderBy=startsAt:desc&skip=0&take=5")
    office("GET", "/tutors/theo/summary")
