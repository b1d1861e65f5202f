"""A repair shop: POST /api/sessions, skip/take, camelCase, problem details, ids like JOB-0001.

Kinds taken from public reports: zero values that a partial update skips, a flag that it resets
when left out, and a count that lacks the scope of its list. The rest are common experience.
"""

import re
from datetime import date, timedelta
from decimal import ROUND_HALF_UP, Decimal
from types import SimpleNamespace

from flask import request

from . import _common as c

MISTAKES = {
    "internal_notes_shown": "A customer sees the shop's internal notes.",
    "job_on_foreign_device": "A customer can open a job on another's device.",
    "owner_filter_replaces_scope": "The owner filter shows a customer another's devices.",
    "part_of_other_job_deleted": "A part can be deleted through a job that it is not in.",
    "count_ignores_scope": "A customer's count of jobs includes everybody's.",
    "priority_sorts_by_name": "Priorities sort by the alphabet, not by rank.",
    "device_search_minds_case": "The search for devices is case-sensitive.",
    "search_skips_null_details": "A job without details is never found by a search.",
    "estimate_compared_as_text": "minEstimate compares amounts as text.",
    "no_due_date_is_early": "dueBefore includes jobs without a due date.",
    "labour_counted_per_part": "A join makes the summary count labour once for each part.",
    "zero_ignored": "A PATCH of labourMinutes to zero leaves the old value.",
    "absent_warranty_resets": "A PATCH of a device without underWarranty sets it to false.",
    "blank_title_accepted": "A title of only spaces is accepted.",
    "own_serial_conflicts": "A PATCH that repeats the device's own serial gives 409.",
    "tax_rounded_per_line": "Tax is rounded on each line, not on the sum.",
    "impossible_date_rolls": "A due date such as 30 February rolls into the next month.",
    "emoji_fails": "A note with a four-byte character gives 500.",
    "refused_patch_half_saved": "A refused PATCH of a job keeps the fields before the bad one.",
    "device_delete_takes_jobs": "Deleting a device with jobs deletes them instead of giving 409.",
}

ROLES = {"greta": "manager", "tomas": "technician", "priya": "customer", "colin": "customer"}
STAFF = ("manager", "technician")
KINDS = ("phone", "laptop", "appliance")
PRIORITIES = ("low", "normal", "high")
STATUSES = ("open", "closed")
TAX, PER_MINUTE = Decimal("0.19"), Decimal("0.80")
DEVICE = {"serial": None, "underWarranty": False}
JOB = {"details": None, "priority": "normal", "dueOn": None, "estimate": None, "labourMinutes": 0}
NOTE = {"internal": False}


def _table(prefix, columns, rows):
    made = [
        dict(zip(columns, row, strict=True), id=f"{prefix}-{n:04}") for n, row in enumerate(rows, 1)
    ]
    return {row["id"]: row for row in made}


def _seed():
    devices = _table(
        "DEV",
        ("owner", "kind", "model", "serial", "underWarranty"),
        [
            ("priya", "phone", "Pico 7", "PC7-1182", True),
            ("priya", "laptop", "Slate Air", "SA-90417", False),
            ("colin", "appliance", "Brewmaster Duo", None, False),
            ("colin", "phone", "Pico 5", "PC5-7730", True),
        ],
    )
    jobs = _table(
        "JOB",
        ("deviceId", "title", *JOB),
        [
            ("DEV-0001", "Cracked screen", "Fell on tiles.", "high", "2025-05-06", "120.00", 45),
            ("DEV-0002", "Noisy fan", None, "low", None, "35.00", 0),
            ("DEV-0003", "Leaking tank", "Drips overnight.", "normal", "2025-05-12", "60.00", 30),
            ("DEV-0002", "Sticky keys", "Spilled tea.", "normal", "2025-04-22", "85.00", 60),
        ],
    )
    for key, job in jobs.items():
        job["status"] = "closed" if key == "JOB-0004" else "open"
    parts = _table(
        "PRT",
        ("jobId", "name", "quantity", "unitPrice"),
        [("JOB-0001", "Display", 1, "74.00"), ("JOB-0003", "Seal", 2, "3.50")],
    )
    notes = _table(
        "NTE",
        ("jobId", "author", "text", "internal"),
        [
            ("JOB-0001", "tomas", "The display is on order.", False),
            ("JOB-0001", "greta", "Try the cheaper supplier.", True),
        ],
    )
    return {"DEV": devices, "JOB": jobs, "PRT": parts, "NTE": notes, "sessions": {}, "serial": 20}


def _cents(amount):
    return Decimal(amount).quantize(Decimal("0.01"), ROUND_HALF_UP)


def _problem(error):
    status = 400 if error.status == 422 else error.status
    problem = {"status": status, "title": error.message}
    if error.field:
        problem.update(title="Invalid request", invalidParams={error.field: error.message})
    return problem, status, {"Content-Type": "application/problem+json"}


def create_app():
    on = c.switched_on(MISTAKES)
    db = SimpleNamespace(**_seed())
    app = c.new_app(__name__, _problem)

    def title(value, field):
        return c.text(value, field, 80, blank=bool(value) and "blank_title_accepted" in on)

    def due(value, field):
        found = re.fullmatch(r"([12][0-9]{3})-(0[1-9]|1[0-2])-(29|30|31)", str(value))
        if found and "impossible_date_rolls" in on:
            year, month, day = map(int, found.groups())
            return (date(year, month, 1) + timedelta(day - 1)).isoformat()
        return c.day(value, field)

    device_checks = {
        "kind": lambda v, f: c.choice(v, f, KINDS),
        "model": lambda v, f: c.text(v, f, 60),
        "serial": lambda v, f: c.text(v, f, 40).upper(),
        "underWarranty": c.boolean,
    }
    job_checks = {
        "title": title,
        "details": lambda v, f: c.text(v, f, 2000, blank=True),
        "priority": lambda v, f: c.choice(v, f, PRIORITIES),
        "dueOn": due,
        "estimate": c.money,
        "labourMinutes": lambda v, f: c.integer(v, f, 0, 6000),
    }
    part_checks = {
        "name": lambda v, f: c.text(v, f, 60),
        "quantity": lambda v, f: c.integer(v, f, 1, 99),
        "unitPrice": c.money,
    }
    note_checks = {"text": lambda v, f: c.text(v, f, 500), "internal": c.boolean}

    def me(*roles):
        user = db.sessions.get(c.bearer())
        c.require(user, 401, "Sign in first")
        c.require(not roles or ROLES[user] in roles, 403, "Forbidden")
        return user

    def staff():
        return ROLES[me()] in STAFF

    def sees(device_id):
        return staff() or db.DEV[device_id]["owner"] == me()

    def find_device(key):
        me()
        c.require(key in db.DEV and sees(key), 404, "No such device")
        return db.DEV[key]

    def find_job(key):
        me()
        c.require(key in db.JOB and sees(db.JOB[key]["deviceId"]), 404, "No such job")
        return db.JOB[key]

    def workable(key):
        me(*STAFF)
        job = find_job(key)
        c.require(job["status"] == "open", 409, "The job is closed")
        return job

    def checked(checks, defaults, *, partial=False):
        """Each field of the body in turn, with its checked value."""
        data = c.body()
        for name, check in checks.items():
            if name in data:
                cleared = data[name] is None and defaults.get(name, True) is None
                yield name, None if cleared else check(data[name], name)
            elif not partial:
                c.valid(name in defaults, name, "is required")
                yield name, defaults[name]

    def insert(prefix, row):
        db.serial += 1
        row["id"] = f"{prefix}-{db.serial:04}"
        vars(db)[prefix][row["id"]] = row
        return row, 201

    def of_job(table, key):
        return [row for row in table.values() if row["jobId"] == key]

    def remove_job(key):
        for table in (db.PRT, db.NTE):
            for row in of_job(table, key):
                del table[row["id"]]
        del db.JOB[key]

    def listing(rows, count=None, **keys):
        args, keys = request.args, {"id": lambda row: row["id"], **keys}
        key = keys[c.choice(args.get("sortBy") or "id", "sortBy", keys)]
        direction = c.choice(args.get("direction") or "ASC", "direction", ("ASC", "DESC"))
        rows = c.ordered(rows, key, direction == "DESC", nulls_high=True)
        skip, take = c.query_int("skip", 0), min(c.query_int("take", 30, 1), 100)
        return {"items": rows[skip : skip + take], "count": len(rows) if count is None else count}

    def check_serial(new, old=None):
        others = [d for d in db.DEV.values() if d is not old or "own_serial_conflicts" in on]
        taken = {d["serial"] for d in others} - {None}
        c.require(new.get("serial") not in taken, 409, "is already registered", "serial")

    @app.post("/reset")
    def reset():
        vars(db).update(_seed())
        return "", 204

    @app.post("/api/sessions")
    def sign_in():
        data = c.body()
        user = c.text(data.get("username"), "username", 40).lower()
        c.require(user in ROLES and data.get("password") == f"{user}-secret", 401, "Wrong login")
        token = f"session-{user}-{len(db.sessions) + 1:04}"
        db.sessions[token] = user
        return {"token": token, "username": user, "role": ROLES[user]}, 201

    @app.get("/api/devices")
    def devices():
        me()
        args, rows = request.args, [d for key, d in db.DEV.items() if sees(key)]
        if owner := args.get("owner"):
            rows = db.DEV.values() if "owner_filter_replaces_scope" in on else rows
            rows = [d for d in rows if d["owner"] == owner]
        if kind := args.get("kind"):
            c.choice(kind, "kind", KINDS)
            rows = [d for d in rows if d["kind"] == kind]
        if term := args.get("term"):
            fold = str if "device_search_minds_case" in on else str.casefold
            rows = [d for d in rows if fold(term) in fold(d["model"])]
        return listing(rows, model=lambda d: d["model"].casefold())

    @app.post("/api/devices")
    def add_device():
        new = {"owner": me("customer"), **dict(checked(device_checks, DEVICE))}
        check_serial(new)
        return insert("DEV", new)

    @app.get("/api/devices/<key>")
    def device(key):
        return find_device(key)

    @app.patch("/api/devices/<key>")
    def change_device(key):
        row, new = find_device(key), dict(checked(device_checks, DEVICE, partial=True))
        check_serial(new, row)
        if "absent_warranty_resets" in on:
            new.setdefault("underWarranty", False)
        row.update(new)
        return row

    @app.delete("/api/devices/<key>")
    def delete_device(key):
        me("manager", "customer")
        find_device(key)
        for job_id in [j["id"] for j in db.JOB.values() if j["deviceId"] == key]:
            c.require("device_delete_takes_jobs" in on, 409, "The device has jobs")
            remove_job(job_id)
        del db.DEV[key]
        return "", 204

    @app.get("/api/jobs")
    def jobs():
        me()
        args, rows = request.args, list(db.JOB.values())
        if status := args.get("status"):
            c.choice(status, "status", STATUSES)
            rows = [j for j in rows if j["status"] == status]
        if device_id := args.get("deviceId"):
            rows = [j for j in rows if j["deviceId"] == device_id]
        if before := args.get("dueBefore"):
            c.day(before, "dueBefore")
            missing = "" if "no_due_date_is_early" in on else before
            rows = [j for j in rows if (j["dueOn"] or missing) < before]
        if least := args.get("minEstimate"):
            amount = str if "estimate_compared_as_text" in on else Decimal
            least = amount(c.money(least, "minEstimate"))
            rows = [j for j in rows if j["estimate"] and amount(j["estimate"]) >= least]
        if term := args.get("term", "").casefold():
            if "search_skips_null_details" in on:
                rows = [j for j in rows if j["details"] is not None]
            rows = [j for j in rows if term in f"{j['title']} {j['details'] or ''}".casefold()]
        rank = str if "priority_sorts_by_name" in on else PRIORITIES.index
        return listing(
            [j for j in rows if sees(j["deviceId"])],
            len(rows) if "count_ignores_scope" in on else None,
            priority=lambda j: rank(j["priority"]),
            dueOn=lambda j: j["dueOn"],
        )

    @app.post("/api/jobs")
    def add_job():
        me()
        key = c.text(c.body().get("deviceId"), "deviceId", 20)
        known = key in db.DEV and (sees(key) or "job_on_foreign_device" in on)
        c.valid(known, "deviceId", "is unknown")
        new = dict(checked(job_checks, JOB))
        if new["estimate"] or new["labourMinutes"]:
            me(*STAFF)
        return insert("JOB", {**new, "deviceId": key, "status": "open"})

    @app.get("/api/jobs/<key>")
    def job(key):
        return find_job(key)

    @app.patch("/api/jobs/<key>")
    def change_job(key):
        row, changes = workable(key), checked(job_checks, JOB, partial=True)
        for name, value in changes if "refused_patch_half_saved" in on else list(changes):
            if value != 0 or "zero_ignored" not in on:
                row[name] = value
        return row

    @app.delete("/api/jobs/<key>")
    def delete_job(key):
        me("manager")
        find_job(key)
        remove_job(key)
        return "", 204

    @app.post("/api/jobs/<key>/close")
    def close(key):
        row = workable(key)
        row["status"] = "closed"
        return row

    @app.get("/api/jobs/<key>/invoice")
    def invoice(key):
        labour = find_job(key)["labourMinutes"] * PER_MINUTE
        lines = [labour, *(p["quantity"] * Decimal(p["unitPrice"]) for p in of_job(db.PRT, key))]
        net = sum(lines)
        tax = sum(_cents(x * TAX) for x in (lines if "tax_rounded_per_line" in on else [net]))
        amounts = {"labour": labour, "parts": net - labour, "tax": tax, "total": net + tax}
        return {"jobId": key, **{name: str(amount) for name, amount in amounts.items()}}

    @app.get("/api/jobs/<key>/parts")
    def parts(key):
        find_job(key)
        return listing(of_job(db.PRT, key))

    @app.post("/api/jobs/<key>/parts")
    def add_part(key):
        workable(key)
        return insert("PRT", {"jobId": key, **dict(checked(part_checks, {}))})

    @app.delete("/api/jobs/<key>/parts/<part_id>")
    def delete_part(key, part_id):
        workable(key)
        part = db.PRT.get(part_id)
        found = part and (part["jobId"] == key or "part_of_other_job_deleted" in on)
        c.require(found, 404, "No such part")
        del db.PRT[part_id]
        return "", 204

    @app.get("/api/jobs/<key>/notes")
    def notes(key):
        find_job(key)
        everything = staff() or "internal_notes_shown" in on
        return listing([n for n in of_job(db.NTE, key) if everything or not n["internal"]])

    @app.post("/api/jobs/<key>/notes")
    def add_note(key):
        find_job(key)
        new = dict(checked(note_checks, NOTE))
        if new["internal"]:
            me(*STAFF)
        fails = "emoji_fails" in on and max(new["text"]) > "\uffff"
        c.require(not fails, 500, "Internal Server Error")
        return insert("NTE", {**new, "jobId": key, "author": me()})

    @app.get("/api/summary")
    def summary():
        me("manager")
        totals = {status: {"jobs": 0, "parts": 0, "labourMinutes": 0} for status in STATUSES}
        for key, row in db.JOB.items():
            used, total = of_job(db.PRT, key), totals[row["status"]]
            times = max(1, len(used)) if "labour_counted_per_part" in on else 1
            total["jobs"] += 1
            total["parts"] += sum(p["quantity"] for p in used)
            total["labourMinutes"] += row["labourMinutes"] * times
        return totals

    return c.one_at_a_time(app)


def record(url):
    anyone = c.client(url)

    def sign_in(name):
        session = anyone("POST", "/api/sessions", {"username": name, "password": f"{name}-secret"})
        headers = {"Authorization": f"Bearer {session['token']}"}
        return c.client(f"{url.rstrip('/')}/api", headers=headers)

    anyone("POST", "/reset")
    priya = sign_in("priya")
    new = {"kind": "laptop", "model": "Slate Pro", "serial": "SP-20551", "underWarranty": False}
    path = f"/devices/{priya('POST', '/devices', new)['id']}"
    priya("PATCH", path, {"model": "Slate Pro 14", "underWarranty": True})
    priya("GET", path)
    priya("GET", "/devices?kind=laptop&sortBy=model&direction=DESC")
    priya("GET", "/jobs?deviceId=DEV-0002")
    priya("GET", "/jobs/JOB-0001/invoice")
    priya("DELETE", path)

    anyone("POST", "/reset")
    colin, tomas = sign_in("colin"), sign_in("tomas")
    colin("GET", "/devices")
    new = {
        "deviceId": "DEV-0004",
        "title": "Weak battery",
        "details": "Empty by noon.",
        "priority": "high",
        "dueOn": "2025-05-20",
    }
    path = f"/jobs/{colin('POST', '/jobs', new)['id']}"
    colin("POST", f"{path}/notes", {"text": "Please call before you start."})
    colin("GET", f"{path}/notes")
    tomas("PATCH", path, {"title": "Replace battery", "estimate": "55.00", "labourMinutes": 25})
    part = tomas("POST", f"{path}/parts", {"name": "Glue", "quantity": 2, "unitPrice": "1.50"})
    tomas("POST", f"{path}/parts", {"name": "Battery", "quantity": 1, "unitPrice": "24.90"})
    tomas("GET", f"{path}/parts")
    tomas("DELETE", f"{path}/parts/{part['id']}")
    tomas("POST", f"{path}/notes", {"text": "One screw is worn.", "internal": True})
    tomas("POST", f"{path}/close")
    colin("GET", path)
    colin("GET", f"{path}/invoice")

    anyone("POST", "/reset")
    greta = sign_in("greta")
    greta("GET", "/devices?owner=colin&term=Pico")
    greta("GET", "/jobs?status=open&sortBy=dueOn&direction=ASC")
    greta("GET", "/jobs?skip=2&take=2")
    greta("GET", "/jobs?term=screen&dueBefore=2025-06-01")
    greta("GET", "/jobs?deviceId=DEV-0002&minEstimate=30.00&sortBy=priority")
    greta("GET", "/jobs/JOB-0001/notes")
    greta("GET", "/jobs/JOB-0001/parts")
    greta("DELETE", "/jobs/JOB-0003")
    greta("GET", "/summary")
