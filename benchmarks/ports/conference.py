"""A conference: POST /auth/token, skip/take, `orderBy=x:desc`, camelCase, problem details, UUIDs.

Kinds taken from public reports: accents in a search after a move from MySQL to PostgreSQL,
a sort without a stable tie-break, a count made before a filter, and permissions of drafts that
a nested route forgets. The rest are common experience.
"""

import unicodedata
import uuid
from datetime import datetime, timedelta
from types import SimpleNamespace

from flask import request

from . import _common as c

MISTAKES = {
    "speaker_sets_status": "A speaker can accept their own talk through PATCH.",
    "hidden_talk_403": "Another's proposal gives 403, not 404.",
    "feedback_skips_visibility": "The feedback of a hidden talk can be listed.",
    "feedback_shows_anonymous_author": "The list names the authors of anonymous feedback.",
    "search_needs_accents": "A search no longer ignores accents.",
    "search_misses_null_abstract": "A search misses the title of a talk with a null abstract.",
    "tags_filter_repeats_rows": "A talk that has two of the wanted tags is listed twice.",
    "level_sorts_by_name": "Levels sort by the alphabet, not by difficulty.",
    "ties_by_id": "Ties are broken by the random id, not by age.",
    "has_more_on_full_page": "hasMore is true whenever the page is full.",
    "average_truncated": "The average rating is an integer division.",
    "touching_slots_clash": "A talk cannot start at the moment when another ends.",
    "patch_resets_recorded": "A PATCH without `recorded` puts back its default.",
    "failed_patch_half_saved": "A refused PATCH keeps the fields before the bad one.",
    "blank_title_accepted": "A title of spaces passes the check, and is trimmed after it.",
    "room_conflicts_with_itself": "A room's own name counts as taken in an update.",
    "emoji_cuts_comment": "A comment is cut off at its first four-byte character.",
    "second_feedback_added": "A second feedback is added and does not replace the first.",
    "room_delete_takes_talks": "Deleting a room deletes its talks, not only their slots.",
    "rejected_keeps_slot": "A talk that is no longer accepted keeps its slot.",
}

ROLES = {"olga": "organizer", "sam": "speaker", "priya": "speaker", "arne": "attendee"}
LEVELS = ("beginner", "intermediate", "advanced")
STATUSES = ("proposed", "accepted", "rejected")
DEFAULTS = {"abstract": None, "tags": [], "recorded": True}
NO_SLOT = {"roomId": None, "startsAt": None}


def _id(kind, number):
    return str(uuid.uuid5(uuid.NAMESPACE_OID, f"{kind}.{number}"))


def _table(kind, columns, rows):
    made = [
        {"id": _id(kind, n), **dict(zip(columns.split(), row, strict=True))}
        for n, row in enumerate(rows, 1)
    ]
    return {row["id"]: row for row in made}


def _seed():
    rooms = _table("room", "name seats", [("Main hall", 400), ("Studio", 60)])
    talks = _table(
        "talk",
        "speaker title abstract level minutes tags",
        [
            ("sam", "Indexes explained", "How a B-tree works.", "beginner", 30, ["data", "sql"]),
            ("priya", "Queues at scale", "Lessons from a café chain.", "advanced", 45, ["ops"]),
            ("priya", "Testing in practice", "What to test first.", "beginner", 25, ["quality"]),
            ("sam", "Reading query plans", None, "intermediate", 60, ["sql"]),
            ("priya", "A year of on-call", "Sleep and alerts.", "intermediate", 30, ["ops"]),
        ],
    )
    for n, talk in enumerate(talks.values(), 1):
        talk.update(NO_SLOT, recorded=n != 2, status="proposed" if n == 5 else "accepted")
    talks[_id("talk", 1)].update(roomId=_id("room", 1), startsAt="2025-09-18T09:00:00Z")
    talks[_id("talk", 2)].update(roomId=_id("room", 2), startsAt="2025-09-18T11:00:00Z")
    feedback = _table(
        "feedback",
        "talkId author rating comment anonymous",
        [
            (_id("talk", 1), "arne", 5, "Clear and useful.", False),
            (_id("talk", 1), "priya", 3, None, False),
            (_id("talk", 2), "sam", 4, "A little fast.", False),
        ],
    )
    return {"rooms": rooms, "talks": talks, "feedback": feedback, "tokens": {}, "serial": 10}


def _plain(value):
    return "".join(x for x in unicodedata.normalize("NFD", value) if not unicodedata.combining(x))


def _span(talk):
    start = datetime.fromisoformat(talk["startsAt"]) - datetime.fromisoformat("2000-01-01T00:00Z")
    return start, start + timedelta(minutes=talk["minutes"])


def _problem(error):
    problem = {"status": error.status, "title": error.message}
    if error.field:
        problem.update(title="Invalid request", errors={error.field: [error.message]})
    return problem, error.status, {"Content-Type": "application/problem+json"}


def create_app():
    on = c.switched_on(MISTAKES)
    db = SimpleNamespace(**_seed())
    app = c.new_app(__name__, _problem)

    def title(value, field):
        return c.text(value, field, 120, blank=bool(value) and "blank_title_accepted" in on)

    checks = {
        "title": title,
        "abstract": lambda v, f: None if v is None else c.text(v, f, 2000, blank=True),
        "level": lambda v, f: c.choice(v, f, LEVELS),
        "minutes": lambda v, f: c.integer(v, f, 5, 240),
        "tags": lambda v, f: sorted({word.lower() for word in c.words(v, f)}),
        "recorded": c.boolean,
    }

    def next_id(kind):
        db.serial += 1
        return _id(kind, db.serial)

    def insert(table, kind, row):
        row = {"id": next_id(kind), **row}
        table[row["id"]] = row
        return row

    def me(*roles):
        user = db.tokens.get(c.bearer())
        c.require(user, 401, "Sign in first")
        c.require(not roles or ROLES[user] in roles, 403, "Forbidden")
        return user

    def organizing():
        return ROLES[me()] == "organizer"

    def visible(talk):
        return organizing() or talk["status"] == "accepted" or talk["speaker"] == me()

    def find(key, *, checked=True):
        me()
        c.require(key in db.talks, 404, "Talk not found")
        if checked and not visible(db.talks[key]):
            c.require("hidden_talk_403" not in on, 403, "Forbidden")
            raise c.ApiError(404, "Talk not found")
        return db.talks[key]

    def owned(key):
        talk = find(key)
        c.require(organizing() or talk["speaker"] == me(), 403, "Forbidden")
        return talk

    def find_room(key):
        me("organizer")
        c.require(key in db.rooms, 404, "Room not found")
        return db.rooms[key]

    def room_fields(room=None):
        data = c.body()
        name = c.text(data.get("name"), "name", 50)
        seats = c.integer(data.get("seats"), "seats", 1, 5000)
        own = None if "room_conflicts_with_itself" in on else room
        taken = any(r["name"].lower() == name.lower() for r in db.rooms.values() if r is not own)
        c.require(not taken, 409, "is taken", "name")
        return {"name": name, "seats": seats}

    def slot_free(talk):
        start, end = _span(talk)
        for other in db.talks.values():
            if other["roomId"] == talk["roomId"] and other["id"] != talk["id"]:
                begins, ends = _span(other)
                touches = "touching_slots_clash" in on and (start == ends or end == begins)
                c.require(not (touches or (start < ends and begins < end)), 409, "Room is in use")

    def feedback_of(key):
        return [f for f in db.feedback.values() if f["talkId"] == key]

    def remove_talk(key):
        del db.talks[key]
        for entry in feedback_of(key):
            del db.feedback[entry["id"]]

    def shown(talk):
        ratings, average = [f["rating"] for f in feedback_of(talk["id"])], None
        if ratings and "average_truncated" in on:
            average = float(sum(ratings) // len(ratings))
        elif ratings:
            average = round(sum(ratings) / len(ratings), 2)
        return {**talk, "averageRating": average}

    def masked(entry):
        hidden = entry["anonymous"] and entry["author"] != me()
        return {**entry, "author": None} if hidden else entry

    def window(rows, show=dict):
        skip, take = c.query_int("skip", 0), min(c.query_int("take", 10, 1), 100)
        part = rows[skip : skip + take]
        more = len(part) == take if "has_more_on_full_page" in on else skip + take < len(rows)
        return {"items": [show(row) for row in part], "totalCount": len(rows), "hasMore": more}

    def matches(talk, query):
        if talk["abstract"] is None and "search_misses_null_abstract" in on:
            return False
        fold = str if "search_needs_accents" in on else _plain
        return fold(query).lower() in fold(f"{talk['title']} {talk['abstract'] or ''}").lower()

    @app.post("/reset")
    def reset():
        vars(db).update(_seed())
        return "", 204

    @app.post("/auth/token")
    def sign_in():
        data = c.body()
        user = c.text(data.get("username"), "username", 40).lower()
        known = user in ROLES and data.get("password") == f"{user}-secret"
        c.require(known, 401, "Wrong username or password")
        token = next_id(f"token.{user}")
        db.tokens[token] = user
        return {"token": token, "role": ROLES[user]}

    @app.get("/v1/rooms")
    def rooms():
        me()
        return window(list(db.rooms.values()))

    @app.post("/v1/rooms")
    def create_room():
        me("organizer")
        return insert(db.rooms, "room", room_fields()), 201

    @app.put("/v1/rooms/<key>")
    def replace_room(key):
        room = find_room(key)
        room.update(room_fields(room))
        return room

    @app.delete("/v1/rooms/<key>")
    def delete_room(key):
        find_room(key)
        for talk in [t for t in db.talks.values() if t["roomId"] == key]:
            talk.update(NO_SLOT)
            if "room_delete_takes_talks" in on:
                remove_talk(talk["id"])
        return db.rooms.pop(key)

    @app.get("/v1/talks")
    def talks():
        me()
        rows, args = [t for t in db.talks.values() if visible(t)], request.args
        for name, choices in (("status", STATUSES), ("level", LEVELS)):
            if wanted := args.get(name):
                c.choice(wanted, name, choices)
                rows = [t for t in rows if t[name] == wanted]
        if room := args.get("roomId"):
            rows = [t for t in rows if t["roomId"] == room]
        if query := args.get("text", "").strip():
            rows = [t for t in rows if matches(t, query)]
        if args.get("tags"):
            tags = set(args["tags"].lower().split(","))
            most = None if "tags_filter_repeats_rows" in on else 1
            rows = [t for t in rows for _ in list(tags & set(t["tags"]))[:most]]
        if order := args.get("orderBy"):
            keys = {
                "title": lambda t: t["title"].lower(),
                "minutes": lambda t: t["minutes"],
                "startsAt": lambda t: t["startsAt"],
                "level": lambda t: (str if "level_sorts_by_name" in on else LEVELS.index)(
                    t["level"]
                ),
            }
            name, _, direction = order.partition(":")
            key = keys[c.choice(name, "orderBy", keys)]
            descending = c.choice(direction or "asc", "orderBy", ("asc", "desc")) == "desc"
            if "ties_by_id" in on:
                rows.sort(key=lambda t: t["id"])
            rows = c.ordered(rows, key, descending, nulls_high=True)
        return window(rows, shown)

    @app.post("/v1/talks")
    def propose():
        speaker, data = me("speaker", "organizer"), {**DEFAULTS, **c.body()}
        new = {name: check(data.get(name), name) for name, check in checks.items()}
        new.update(NO_SLOT, speaker=speaker, status="proposed")
        return shown(insert(db.talks, "talk", new)), 201

    @app.get("/v1/talks/<key>")
    def show_talk(key):
        return shown(find(key))

    @app.patch("/v1/talks/<key>")
    def change_talk(key):
        talk, data = owned(key), c.body()
        if "status" in data and "speaker_sets_status" not in on:
            me("organizer")
        new = talk if "failed_patch_half_saved" in on else dict(talk)
        for name, check in checks.items():
            if name in data:
                new[name] = check(data[name], name)
        if "status" in data:
            new["status"] = c.choice(data["status"], "status", STATUSES)
        if new["status"] != "accepted" and "rejected_keeps_slot" not in on:
            new.update(NO_SLOT)
        if new["roomId"] and "minutes" in data:
            slot_free(new)
        if "recorded" not in data and "patch_resets_recorded" in on:
            new["recorded"] = DEFAULTS["recorded"]
        talk.update(new)
        return shown(talk)

    @app.delete("/v1/talks/<key>")
    def withdraw(key):
        last = shown(owned(key))
        remove_talk(key)
        return last

    @app.post("/v1/talks/<key>/schedule")
    def schedule(key):
        me("organizer")
        talk, data = find(key), c.body()
        slot = {
            "roomId": c.choice(data.get("roomId"), "roomId", db.rooms),
            "startsAt": c.moment(data.get("startsAt"), "startsAt"),
        }
        c.require(talk["status"] == "accepted", 409, "Talk is not accepted")
        slot_free({**talk, **slot})
        talk.update(slot)
        return shown(talk)

    @app.get("/v1/talks/<key>/feedback")
    def feedback(key):
        find(key, checked="feedback_skips_visibility" not in on)
        least = c.query_int("minRating", 1)
        rows = [f for f in feedback_of(key) if f["rating"] >= least]
        return window(rows, dict if "feedback_shows_anonymous_author" in on else masked)

    @app.post("/v1/talks/<key>/feedback")
    def give_feedback(key):
        talk, data = find(key), c.body()
        c.require(talk["speaker"] != me(), 403, "You cannot rate your own talk")
        comment = None if data.get("comment") is None else c.text(data["comment"], "comment", 500)
        if comment and "emoji_cuts_comment" in on:
            comment = comment[: next((n for n, x in enumerate(comment) if ord(x) > 0xFFFF), None)]
        new = {
            "rating": c.integer(data.get("rating"), "rating", 1, 5),
            "comment": comment,
            "anonymous": c.boolean(data.get("anonymous", False), "anonymous"),
        }
        earlier = [f for f in feedback_of(key) if f["author"] == me()]
        if earlier and "second_feedback_added" not in on:
            earlier[0].update(new)
            return earlier[0]
        return insert(db.feedback, "feedback", {**new, "talkId": key, "author": me()}), 201

    return c.one_at_a_time(app)


def record(url):
    anyone = c.client(url)

    def sign_in(name):
        answer = anyone("POST", "/auth/token", {"username": name, "password": f"{name}-secret"})
        return c.client(url, headers={"Authorization": f"Bearer {answer['token']}"})

    anyone("POST", "/reset")
    arne = sign_in("arne")
    hall = arne("GET", "/v1/rooms")["items"][0]["id"]
    arne("GET", "/v1/talks?skip=1&take=2&orderBy=title:asc")
    arne("GET", "/v1/talks?level=beginner&orderBy=minutes:desc")
    arne("GET", "/v1/talks?tags=data,quality")
    arne("GET", f"/v1/talks?roomId={hall}&orderBy=startsAt:asc")
    path = f"/v1/talks/{arne('GET', '/v1/talks?text=queues')['items'][0]['id']}"
    arne("GET", path)
    arne("POST", f"{path}/feedback", {"rating": 4, "comment": "Good stories.", "anonymous": False})
    arne("GET", f"{path}/feedback?minRating=3")

    anyone("POST", "/reset")
    sam, olga = sign_in("sam"), sign_in("olga")
    talk = {
        "title": "Caching without tears",
        "abstract": "When to cache and when to stop.",
        "level": "intermediate",
        "minutes": 40,
        "tags": ["ops", "web"],
        "recorded": True,
    }
    path = f"/v1/talks/{sam('POST', '/v1/talks', talk)['id']}"
    sam("PATCH", path, {"title": "Caching with care", "minutes": 45})
    olga("GET", "/v1/talks?status=proposed")
    olga("PATCH", path, {"status": "accepted"})
    room = olga("POST", "/v1/rooms", {"name": "Library", "seats": 35})["id"]
    olga("POST", f"{path}/schedule", {"roomId": room, "startsAt": "2025-09-18T14:00:00+02:00"})
    olga("PUT", f"/v1/rooms/{room}", {"name": "Old library", "seats": 40})
    olga("POST", f"{path}/feedback", {"rating": 5})
    sam("GET", f"{path}/feedback")
    sam("GET", path)
    sam("DELETE", path)
    olga("DELETE", f"/v1/rooms/{room}")
    olga("GET", "/v1/rooms")

    anyone("POST", "/reset")
    priya, olga = sign_in("priya"), sign_in("olga")
    priya("GET", "/v1/talks?tags=sql&orderBy=level:asc")
    path = f"/v1/talks/{priya('GET', '/v1/talks?status=proposed')['items'][0]['id']}"
    priya("PATCH", path, {"abstract": "Fewer alerts, more sleep.", "recorded": False})
    olga("PATCH", path, {"status": "rejected", "recorded": False})
    priya("GET", path)
    olga("GET", "/v1/talks")
