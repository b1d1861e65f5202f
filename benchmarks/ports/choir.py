"""A choir: fixed bearer tokens, page/per_page, `sort=-x`, a data/meta envelope, integer ids.

Kinds taken from public reports: the place of NULLs in a sort after a move to PostgreSQL, totals
that count soft-deleted rows, and a null that does not clear a field. The rest are common
experience.
"""

import unicodedata
from decimal import Decimal
from types import SimpleNamespace

from flask import request

from . import _common as c

MISTAKES = {
    "list_shows_phones": "The list of singers shows phone numbers that the detail hides.",
    "singer_sets_own_dues": "A singer can change their own dues.",
    "librarian_cancels": "The librarian can cancel a rehearsal.",
    "reply_for_another": "A singer can overwrite another's existing reply.",
    "search_wildcards": "% and _ in a search for pieces are wildcards.",
    "search_minds_accents": "A search for singers no longer ignores accents.",
    "nulls_sort_high": "Pieces without a value sort as the highest, not the lowest.",
    "total_counts_deleted": "The total of pieces counts deleted ones.",
    "false_filter_ignored": "active=false is taken for no filter.",
    "last_day_left_out": "The `to` filter stops at the start of its day.",
    "extra_last_page": "A total that fills its pages exactly gives one page too many.",
    "turnout_drops_voices": "The turnout leaves out voices from which nobody replied.",
    "null_does_not_clear": "A null in a PATCH leaves the old value.",
    "email_unique_by_case": "An address that differs only in case is not a duplicate.",
    "offset_dropped": "The zone of a rehearsal's start is dropped, not converted.",
    "name_length_in_bytes": "The limit on a singer's name counts bytes.",
    "dues_lose_a_cent": "Dues go through a float and are cut to whole cents.",
    "replies_outlive_singer": "Deleting a singer leaves their replies.",
    "programme_order_lost": "A rehearsal's pieces come back in the order of their ids.",
    "second_reply_keeps_note": "Replying again changes the answer but not the note.",
}

USERS = {
    "marta-token": {"role": "director", "singer": None},
    "leif-token": {"role": "librarian", "singer": 1},
    "zoe-token": {"role": "singer", "singer": 2},
    "sam-token": {"role": "singer", "singer": 3},
}
VOICES = ("soprano", "alto", "tenor", "bass")
ANSWERS = ("yes", "no", "maybe")
DEFAULTS = {
    "singers": {"phone": None, "joined_on": None, "dues": "0.00", "active": True},
    "pieces": {"composer": None, "year": None, "copies": 0},
    "rehearsals": {"notes": None, "piece_ids": []},
}


def _table(columns, rows):
    return {n: dict(zip(columns, row, strict=True), id=n) for n, row in enumerate(rows, 1)}


def _seed():
    singers = _table(
        ("name", "email", "voice", "phone", "joined_on", "dues", "active"),
        [
            ("Leif Berg", "leif@example.com", "bass", "555-0101", "2018-09-03", "60.00", True),
            ("Zoé Martin", "zoe@example.com", "soprano", "555-0102", "2021-01-11", "45.00", True),
            ("Sam Okafor", "sam@example.com", "tenor", "555-0103", "2022-09-05", "60.00", True),
            ("Ada Novak", "ada@example.com", "alto", None, "2019-02-18", "30.00", True),
            ("Inés Ruiz", "ines@example.com", "alto", "555-0105", None, "0.00", False),
        ],
    )
    pieces = _table(
        ("title", "composer", "year", "copies"),
        [
            ("Ave verum corpus", "Mozart", 1791, 30),
            ("Locus iste", "Bruckner", 1869, 24),
            ("Shenandoah", None, None, 18),
            ("If ye love me", "Tallis", 1565, 24),
            ("The blue bird", "Stanford", 1910, 12),
        ],
    )
    rehearsals = _table(
        ("starts_at", "venue", "notes", "piece_ids", "cancelled"),
        [
            ("2025-03-04T18:30:00Z", "Parish hall", "Bring a pencil.", [1, 2], False),
            ("2025-03-11T18:30:00Z", "Parish hall", None, [2, 4], False),
            ("2025-03-22T10:00:00Z", "Town library", None, [], False),
        ],
    )
    replies = {
        (rehearsal, singer): {"singer_id": singer, "answer": answer, "note": note}
        for rehearsal, singer, answer, note in [
            (1, 1, "yes", None),
            (1, 2, "yes", "A little late."),
            (1, 3, "no", "At work."),
            (1, 4, "maybe", None),
            (2, 1, "yes", None),
        ]
    }
    return {
        "singers": singers,
        "pieces": pieces,
        "rehearsals": rehearsals,
        "replies": replies,
        "deleted_pieces": [],
        "serial": 10,
    }


def _plain(value):
    return "".join(x for x in unicodedata.normalize("NFD", value) if not unicodedata.combining(x))


def create_app():
    on = c.switched_on(MISTAKES)
    db = SimpleNamespace(**_seed())
    app = c.new_app(
        __name__, lambda e: ({"errors": [{"message": e.message, "source": e.field}]}, e.status)
    )

    def dues(value, field):
        amount = c.money(value, field)
        return f"{int(float(amount) * 100) / 100:.2f}" if "dues_lose_a_cent" in on else amount

    def programme(value, field):
        c.valid(isinstance(value, list), field, "must be a list")
        c.valid(all(type(n) is int and n in db.pieces for n in value), field, "has unknown pieces")
        return sorted(set(value)) if "programme_order_lost" in on else list(dict.fromkeys(value))

    def size(value):
        return len(value.encode(errors="replace") if "name_length_in_bytes" in on else value)

    checks = {
        "singers": {
            "name": lambda v, f: c.text(v, f, 40, size=size),
            "email": c.email,
            "voice": lambda v, f: c.choice(v, f, VOICES),
            "phone": lambda v, f: c.text(v, f, 30),
            "joined_on": c.day,
            "dues": dues,
            "active": c.boolean,
        },
        "pieces": {
            "title": lambda v, f: c.text(v, f, 120),
            "composer": lambda v, f: c.text(v, f, 80),
            "year": lambda v, f: c.integer(v, f, 800, 2100),
            "copies": lambda v, f: c.integer(v, f, 0, 500),
        },
        "rehearsals": {
            "starts_at": lambda v, f: c.moment(v, f, convert="offset_dropped" not in on),
            "venue": lambda v, f: c.text(v, f, 80),
            "notes": lambda v, f: c.text(v, f, 1000, blank=True),
            "piece_ids": programme,
        },
    }

    def me(*roles):
        user = USERS.get(c.bearer())
        c.require(user and user["singer"] in (None, *db.singers), 401, "Unknown token")
        c.require(not roles or user["role"] in roles, 403, "Not allowed for your role")
        return user

    def acts_for(key):
        return me()["role"] == "director" or me()["singer"] == key

    def find(table, key, *roles):
        me(*roles)
        c.require(key in vars(db)[table], 404, "Not found")
        return vars(db)[table][key]

    def fields(table, *, partial=False):
        data, defaults = c.body(), DEFAULTS[table]
        new = {} if partial else dict(defaults)
        for name, check in checks[table].items():
            if name not in data and (partial or name in defaults):
                continue
            if data.get(name) is not None or defaults.get(name, True) is not None:
                new[name] = check(data.get(name), name)
            elif "null_does_not_clear" not in on:
                new[name] = None
        return new

    def insert(table, row):
        db.serial += 1
        row["id"] = db.serial
        vars(db)[table][db.serial] = row
        return {"data": row}, 201

    def sort(rows, keys, *, nulls_high=False):
        wanted = request.args.get("sort") or next(iter(keys))
        key = keys[c.choice(wanted.removeprefix("-"), "sort", keys)]
        return c.ordered(rows, key, wanted.startswith("-"), nulls_high=nulls_high)

    def paged(rows, extra=0):
        page, each = c.query_int("page", 1, 1), min(c.query_int("per_page", 20, 1), 50)
        total = len(rows) + extra
        pages = total // each + 1 if "extra_last_page" in on else max(1, -(-total // each))
        meta = {"page": page, "per_page": each, "total": total, "pages": pages}
        return {"data": rows[(page - 1) * each : page * each], "meta": meta}

    def shown(singer):
        return singer if acts_for(singer["id"]) else {**singer, "phone": None}

    def check_email(new, old=None):
        fold = str if "email_unique_by_case" in on else str.lower
        taken = {fold(s["email"]) for s in db.singers.values() if s is not old}
        c.require(fold(new.get("email", "")) not in taken, 409, "is taken", "email")

    def replies_to(key):
        return [reply for (rehearsal, _), reply in sorted(db.replies.items()) if rehearsal == key]

    @app.post("/reset")
    def reset():
        vars(db).update(_seed())
        return "", 204

    @app.get("/singers")
    def singers():
        me()
        rows = list(db.singers.values())
        if voice := request.args.get("voice"):
            c.choice(voice, "voice", VOICES)
            rows = [s for s in rows if s["voice"] == voice]
        active = c.query_bool("active")
        if active or (active is False and "false_filter_ignored" not in on):
            rows = [s for s in rows if s["active"] == active]
        if query := request.args.get("q", "").lower():
            fold = str if "search_minds_accents" in on else _plain
            rows = [s for s in rows if fold(query) in fold(s["name"].lower())]
        keys = {
            "name": lambda s: _plain(s["name"]).lower(),
            "joined_on": lambda s: s["joined_on"],
            "dues": lambda s: Decimal(s["dues"]),
        }
        return paged([s if "list_shows_phones" in on else shown(s) for s in sort(rows, keys)])

    @app.post("/singers")
    def add_singer():
        me("director")
        new = fields("singers")
        check_email(new)
        return insert("singers", new)

    @app.get("/singers/<int:key>")
    def singer(key):
        return {"data": shown(find("singers", key))}

    @app.patch("/singers/<int:key>")
    def change_singer(key):
        row = find("singers", key)
        c.require(acts_for(key), 403, "Not your profile")
        new = fields("singers", partial=True)
        if "active" in new or ("dues" in new and "singer_sets_own_dues" not in on):
            me("director")
        check_email(new, row)
        row.update(new)
        return {"data": row}

    @app.delete("/singers/<int:key>")
    def delete_singer(key):
        find("singers", key, "director")
        del db.singers[key]
        if "replies_outlive_singer" not in on:
            db.replies = {pair: r for pair, r in db.replies.items() if pair[1] != key}
        return "", 204

    @app.get("/pieces")
    def pieces():
        me()
        query, composer = (request.args.get(name, "").lower() for name in ("q", "composer"))

        def matches(piece):
            title = piece["title"].lower()
            found = c.like(query, title) if "search_wildcards" in on else query in title
            return found and composer in ("", (piece["composer"] or "").lower())

        keys = {
            "title": lambda p: p["title"].lower(),
            "year": lambda p: p["year"],
            "copies": lambda p: p["copies"],
        }
        rows = sort(filter(matches, db.pieces.values()), keys, nulls_high="nulls_sort_high" in on)
        counted = db.deleted_pieces if "total_counts_deleted" in on else []
        return paged(rows, sum(map(matches, counted)))

    @app.post("/pieces")
    def add_piece():
        me("director", "librarian")
        return insert("pieces", fields("pieces"))

    @app.get("/pieces/<int:key>")
    def piece(key):
        return {"data": find("pieces", key)}

    @app.patch("/pieces/<int:key>")
    def change_piece(key):
        row = find("pieces", key, "director", "librarian")
        row.update(fields("pieces", partial=True))
        return {"data": row}

    @app.delete("/pieces/<int:key>")
    def delete_piece(key):
        find("pieces", key, "director", "librarian")
        c.require(all(key not in r["piece_ids"] for r in db.rehearsals.values()), 409, "In use")
        db.deleted_pieces.append(db.pieces.pop(key))
        return "", 204

    @app.get("/rehearsals")
    def rehearsals():
        me()
        rows = list(db.rehearsals.values())
        if first := request.args.get("from"):
            c.day(first, "from")
            rows = [r for r in rows if r["starts_at"] >= first]
        if last := request.args.get("to"):
            c.day(last, "to")
            last += "T00:00:00Z" if "last_day_left_out" in on else "T23:59:59Z"
            rows = [r for r in rows if r["starts_at"] <= last]
        return paged(sort(rows, {"starts_at": lambda r: r["starts_at"]}))

    @app.post("/rehearsals")
    def add_rehearsal():
        me("director")
        return insert("rehearsals", {**fields("rehearsals"), "cancelled": False})

    @app.get("/rehearsals/<int:key>")
    def rehearsal(key):
        return {"data": find("rehearsals", key)}

    @app.patch("/rehearsals/<int:key>")
    def change_rehearsal(key):
        row = find("rehearsals", key, "director")
        row.update(fields("rehearsals", partial=True))
        return {"data": row}

    @app.post("/rehearsals/<int:key>/cancel")
    def cancel(key):
        roles = ("director", "librarian") if "librarian_cancels" in on else ("director",)
        row = find("rehearsals", key, *roles)
        c.require(not row["cancelled"], 409, "Already cancelled")
        row["cancelled"] = True
        return {"data": row}

    @app.get("/rehearsals/<int:key>/replies")
    def replies(key):
        find("rehearsals", key)
        return paged(replies_to(key))

    @app.put("/rehearsals/<int:key>/replies/<int:singer_id>")
    def reply(key, singer_id):
        row, old = find("rehearsals", key), db.replies.get((key, singer_id))
        find("singers", singer_id)
        c.require(acts_for(singer_id) or (old and "reply_for_another" in on), 403, "Not yours")
        c.require(not row["cancelled"], 409, "The rehearsal is cancelled")
        data = c.body()
        answer = c.choice(data.get("answer"), "answer", ANSWERS)
        note = None if data.get("note") is None else c.text(data["note"], "note", 200)
        if old and "second_reply_keeps_note" in on:
            note = old["note"]
        new = db.replies[key, singer_id] = {"singer_id": singer_id, "answer": answer, "note": note}
        return {"data": new}, 200 if old else 201

    @app.get("/rehearsals/<int:key>/turnout")
    def turnout(key):
        find("rehearsals", key)
        counts = {voice: dict.fromkeys(ANSWERS, 0) for voice in VOICES}
        for given in replies_to(key):
            if who := db.singers.get(given["singer_id"]):
                counts[who["voice"]][given["answer"]] += 1
        if "turnout_drops_voices" in on:
            counts = {voice: n for voice, n in counts.items() if any(n.values())}
        return {"data": [{"voice": voice, **n} for voice, n in counts.items()]}

    return c.one_at_a_time(app)


def record(url):
    anyone = c.client(url)
    marta, leif, zoe, sam = (
        c.client(url, headers={"Authorization": f"Bearer {token}"}) for token in USERS
    )

    anyone("POST", "/reset")
    marta("GET", "/singers?page=2&per_page=2")
    marta("GET", "/singers?voice=alto&sort=-dues")
    marta("GET", "/singers?active=true&sort=joined_on")
    marta("GET", "/singers?q=berg&sort=name")
    new = {
        "name": "Nora Quinn",
        "email": "nora@example.com",
        "voice": "soprano",
        "phone": "555-0106",
        "joined_on": "2025-02-10",
        "dues": "45.00",
        "active": True,
    }
    path = f"/singers/{marta('POST', '/singers', new)['data']['id']}"
    marta("PATCH", path, {"voice": "alto", "dues": "52.50"})
    marta("GET", path)
    marta("DELETE", path)
    zoe("GET", "/singers/2")
    zoe("PATCH", "/singers/2", {"phone": "555-0199"})

    anyone("POST", "/reset")
    sam("GET", "/pieces?q=blue&sort=title")
    sam("GET", "/pieces?composer=Tallis&sort=year")
    leif("GET", "/pieces?sort=-copies&page=1&per_page=3")
    new = {"title": "Sicut cervus", "composer": "Palestrina", "year": 1604, "copies": 20}
    path = f"/pieces/{leif('POST', '/pieces', new)['data']['id']}"
    leif("PATCH", path, {"copies": 28})
    sam("GET", path)
    leif("DELETE", path)

    anyone("POST", "/reset")
    new = {
        "starts_at": "2025-04-01T18:30:00Z",
        "venue": "School gym",
        "notes": "Use the side door.",
        "piece_ids": [1, 4],
    }
    path = f"/rehearsals/{marta('POST', '/rehearsals', new)['data']['id']}"
    marta("PATCH", path, {"venue": "Parish hall", "piece_ids": [1, 4, 5]})
    zoe("GET", "/rehearsals?from=2025-03-10&to=2025-04-30&sort=-starts_at")
    zoe("GET", path)
    zoe("PUT", f"{path}/replies/2", {"answer": "yes", "note": "I can bring tea."})
    sam("PUT", f"{path}/replies/3", {"answer": "maybe"})
    marta("GET", f"{path}/replies")
    marta("GET", "/rehearsals/1/replies")
    marta("GET", "/rehearsals/1/turnout")
    marta("POST", f"{path}/cancel")
    leif("GET", "/rehearsals")
