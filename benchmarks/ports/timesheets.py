"""Weekly timesheets: a login, camelCase, pages from 0, `sortBy=x&direction=DESC`, ids as codes.

Kinds taken from public reports: ties without a last key (api-platform) and a sort that loses rows
with nulls (apiary). The rest are common experience.
"""

from datetime import date, timedelta
from decimal import ROUND_HALF_UP, Decimal
from types import SimpleNamespace

from flask import request

from . import _common as c

MISTAKES = {
    "manager_approves_own": "A manager can approve their own timesheet.",
    "entries_skip_owner_check": "Anyone logged in can list the entries of another's timesheet.",
    "report_not_scoped": "An employee's report counts everyone's hours.",
    "submitted_entry_deletable": "An entry can be deleted after its timesheet is submitted.",
    "search_case_sensitive": "The search of projects must match in case.",
    "null_budget_sorts_high": "Projects without a budget sort as the highest, not the lowest.",
    "client_sort_drops_null": "An inner join loses projects with no client when sorting by it.",
    "week_ties_by_user": "Timesheets of the same week sort by user, not by id.",
    "total_pages_rounded_down": "totalPages leaves out a last page that is not full.",
    "first_status_only": "Only the first of several statuses in the filter counts.",
    "empty_sum_is_null": "A timesheet without entries has a total of null, not 0.",
    "amount_rounded_per_entry": "The report rounds each entry's amount, not the sum.",
    "sunday_starts_week": "A Sunday is taken to belong to the week after it.",
    "patch_resets_billable": "A PATCH that leaves out billable puts back its default.",
    "day_limit_counts_itself": "The limit of a day counts the old minutes of the changed entry.",
    "blank_name_accepted": "A project's name may be nothing but spaces.",
    "archived_code_reusable": "The code of an archived project can be taken again.",
    "emoji_fails_to_store": "A comment with a four-byte character gives 500.",
    "resubmit_keeps_reason": "Submitting again does not clear the reason for the rejection.",
    "delete_leaves_entries": "The entries of a deleted timesheet stay, and count in the report.",
}

ROLES = {"hana": "admin", "marek": "manager", "tess": "employee", "bilal": "employee"}
STATUSES = ("DRAFT", "SUBMITTED", "APPROVED", "REJECTED")
DAY_LIMIT = 12 * 60
CENT = Decimal("0.01")


def _table(prefix, columns, rows):
    return {
        f"{prefix}-{n}": {"id": f"{prefix}-{n}", **dict(zip(columns.split(), row, strict=True))}
        for n, row in enumerate(rows, 101)
    }


def _seed():
    projects = _table(
        "PRJ",
        "code name client hourlyRate budgetHours archived",
        [
            ("WEB", "Website redesign", "Northwind", "95.00", 200, False),
            ("APP", "Mobile app", "Alder Bank", "110.00", 400, False),
            ("OPS", "Internal tools", None, "0.00", None, False),
            ("AUD", "Data audit", "Northwind", "80.00", 60, True),
        ],
    )
    sheets = _table(
        "TS",
        "user weekStart status decidedBy reason",
        [
            ("tess", "2025-03-03", "APPROVED", "marek", None),
            ("tess", "2025-03-10", "DRAFT", None, None),
            ("bilal", "2025-03-10", "SUBMITTED", None, None),
            ("marek", "2025-03-10", "SUBMITTED", None, None),
            ("bilal", "2025-03-17", "DRAFT", None, None),
        ],
    )
    entries = _table(
        "ENT",
        "timesheetId projectId date minutes billable comment",
        [
            ("TS-101", "PRJ-101", "2025-03-04", 480, True, "Landing page"),
            ("TS-101", "PRJ-104", "2025-03-06", 90, True, None),
            ("TS-102", "PRJ-101", "2025-03-10", 450, True, "Checkout flow"),
            ("TS-102", "PRJ-103", "2025-03-11", 60, False, "Team meeting"),
            ("TS-103", "PRJ-102", "2025-03-12", 420, True, "Push messages"),
            ("TS-104", "PRJ-102", "2025-03-13", 120, False, "Planning"),
            ("TS-105", "PRJ-102", "2025-03-17", 200, True, None),
        ],
    )
    return {"projects": projects, "sheets": sheets, "entries": entries, "tokens": {}, "serial": 200}


def _problem(error):
    status = 400 if error.status == 422 else error.status
    violations = [{"field": error.field, "message": error.message}] if error.field else []
    title = "Invalid request" if violations else error.message
    return {"status": status, "title": title, "violations": violations}, status


def create_app():
    on = c.switched_on(MISTAKES)
    db = SimpleNamespace(**_seed())
    app = c.new_app(__name__, _problem)

    def insert(table, prefix, row):
        db.serial += 1
        key = f"{prefix}-{db.serial}"
        table[key] = {"id": key, **row}
        return table[key]

    def me():
        c.require(c.bearer() in db.tokens, 401, "Unauthorized")
        return db.tokens[c.bearer()]

    def allow(*roles):
        c.require(ROLES[me()] in roles, 403, "Forbidden")

    def find(table, key):
        me()
        c.require(key in table, 404, "Not Found")
        return table[key]

    def readable(sheet):
        return ROLES[me()] != "employee" or sheet["user"] == me()

    def read(key):
        sheet = find(db.sheets, key)
        c.require(readable(sheet), 403, "Forbidden")
        return sheet

    def editable(key, *also):
        sheet = find(db.sheets, key)
        c.require(sheet["user"] == me(), 403, "Forbidden")
        c.require(sheet["status"] in ("DRAFT", "REJECTED", *also), 409, "The timesheet is locked")
        return sheet

    def entries_of(key):
        return [e for e in db.entries.values() if e["timesheetId"] == key]

    def entry_in(key, entry_id):
        entry = find(db.entries, entry_id)
        c.require(entry["timesheetId"] == key, 404, "Not Found")
        return entry

    def minutes_of(sheet):
        return sum(e["minutes"] for e in entries_of(sheet["id"]))

    def shown(sheet):
        total = minutes_of(sheet) or (None if "empty_sum_is_null" in on else 0)
        return {**sheet, "totalMinutes": total}

    def monday(value):
        given = date.fromisoformat(value)
        back = given.isoweekday() % 7 - 1 if "sunday_starts_week" in on else given.weekday()
        return (given - timedelta(days=back)).isoformat()

    def paged(rows, keys, view=dict, *, nulls_high=False):
        args = request.args
        key = keys[c.choice(args.get("sortBy") or next(iter(keys)), "sortBy", keys)]
        direction = c.choice(args.get("direction") or "ASC", "direction", ("ASC", "DESC"))
        rows = c.ordered(rows, key, direction == "DESC", nulls_high=nulls_high)
        page, size = c.query_int("page", 0), min(c.query_int("size", 10, 1), 100)
        pages, rest = divmod(len(rows), size)
        if rest and not (pages and "total_pages_rounded_down" in on):
            pages += 1
        content = [view(r) for r in rows[page * size : (page + 1) * size]]
        return {"content": content, "page": page, "totalElements": len(rows), "totalPages": pages}

    def project_fields(old=None):
        data = c.body()
        client, budget = data.get("client"), data.get("budgetHours")
        blank = "blank_name_accepted" in on and data.get("name") != ""
        new = {
            "code": c.text(data.get("code"), "code", 12).upper(),
            "name": c.text(data.get("name"), "name", 80, blank=blank),
            "client": None if client is None else c.text(client, "client", 80),
            "hourlyRate": c.money(data.get("hourlyRate"), "hourlyRate"),
            "budgetHours": None if budget is None else c.integer(budget, "budgetHours", 0, 99_999),
            "archived": c.boolean(data.get("archived", False), "archived"),
        }
        others = [p for p in db.projects.values() if p is not old]
        if "archived_code_reusable" in on:
            others = [p for p in others if not p["archived"]]
        c.require(all(p["code"] != new["code"] for p in others), 409, "is in use", "code")
        return new

    def entry_fields(sheet, old=None):
        data = {"billable": True, **(old or {}), **c.body()}
        if "patch_resets_billable" in on:
            data["billable"] = c.body().get("billable", True)
        comment = data.get("comment")
        new = {
            "timesheetId": sheet["id"],
            "projectId": c.choice(data.get("projectId"), "projectId", db.projects),
            "date": c.day(data.get("date"), "date"),
            "minutes": c.integer(data.get("minutes"), "minutes", 1, DAY_LIMIT),
            "billable": c.boolean(data["billable"], "billable"),
            "comment": None if comment is None else c.text(comment, "comment", 250, blank=True),
        }
        c.valid(not db.projects[new["projectId"]]["archived"], "projectId", "is archived")
        c.valid(monday(new["date"]) == sheet["weekStart"], "date", "is outside the week")
        same_day = [e for e in entries_of(sheet["id"]) if e["date"] == new["date"]]
        if "day_limit_counts_itself" not in on:
            same_day = [e for e in same_day if e is not old]
        total = sum(e["minutes"] for e in [*same_day, new])
        c.valid(total <= DAY_LIMIT, "minutes", "makes the day too long")
        if "emoji_fails_to_store" in on:
            c.require(all(ord(ch) <= 0xFFFF for ch in comment or ""), 500, "Internal Server Error")
        return new

    def decidable(key):
        allow("manager", "admin")
        sheet = find(db.sheets, key)
        c.require(sheet["status"] == "SUBMITTED", 409, "The timesheet is not submitted")
        return sheet

    @app.post("/reset")
    def reset():
        vars(db).update(_seed())
        return "", 204

    @app.post("/api/auth/token")
    def login():
        data = c.body()
        user = c.text(data.get("username"), "username", 40).lower()
        c.require(user in ROLES and data.get("password") == f"{user}-secret", 401, "Unauthorized")
        token = f"access-{user}-{len(db.tokens) + 1:04}"
        db.tokens[token] = user
        return {"accessToken": token, "username": user, "role": ROLES[user]}

    @app.get("/api/projects")
    def projects():
        me()
        rows, args = list(db.projects.values()), request.args
        if (archived := c.query_bool("archived")) is not None:
            rows = [p for p in rows if p["archived"] == archived]
        if client := args.get("client"):
            rows = [p for p in rows if p["client"] == client]
        if query := args.get("keyword"):
            fold = str if "search_case_sensitive" in on else str.casefold
            rows = [p for p in rows if any(fold(query) in fold(p[f]) for f in ("name", "code"))]
        if args.get("sortBy") == "client" and "client_sort_drops_null" in on:
            rows = [p for p in rows if p["client"]]
        keys = {
            "code": lambda p: p["code"],
            "client": lambda p: p["client"] and p["client"].casefold(),
            "budgetHours": lambda p: p["budgetHours"],
        }
        return paged(rows, keys, nulls_high="null_budget_sorts_high" in on)

    @app.post("/api/projects")
    def add_project():
        allow("admin")
        return insert(db.projects, "PRJ", project_fields()), 201

    @app.get("/api/projects/<key>")
    def show_project(key):
        return find(db.projects, key)

    @app.put("/api/projects/<key>")
    def replace_project(key):
        allow("manager", "admin")
        project = find(db.projects, key)
        project.update(project_fields(project))
        return project

    @app.delete("/api/projects/<key>")
    def delete_project(key):
        allow("admin")
        find(db.projects, key)
        unused = all(e["projectId"] != key for e in db.entries.values())
        c.require(unused, 409, "The project has entries")
        del db.projects[key]
        return "", 204

    @app.get("/api/timesheets")
    def sheets():
        me()
        rows, args = list(filter(readable, db.sheets.values())), request.args
        if user := args.get("user"):
            rows = [s for s in rows if s["user"] == user]
        if status := args.get("status"):
            wanted = [c.choice(part, "status", STATUSES) for part in status.split(",")]
            wanted = wanted[:1] if "first_status_only" in on else wanted
            rows = [s for s in rows if s["status"] in wanted]
        if args.get("sortBy") != "totalMinutes" and "week_ties_by_user" in on:
            rows.sort(key=lambda s: s["user"])
        return paged(
            rows, {"weekStart": lambda s: s["weekStart"], "totalMinutes": minutes_of}, shown
        )

    @app.post("/api/timesheets")
    def add_sheet():
        user, given = me(), c.day(c.body().get("weekOf"), "weekOf")
        c.valid("2000" <= given < "2100", "weekOf", "is out of range")
        week = monday(given)
        taken = any((s["user"], s["weekStart"]) == (user, week) for s in db.sheets.values())
        c.require(not taken, 409, "already has a timesheet", "weekOf")
        new = {
            "user": user,
            "weekStart": week,
            "status": "DRAFT",
            "decidedBy": None,
            "reason": None,
        }
        sheet = insert(db.sheets, "TS", new)
        return sheet, 201, {"Location": f"/api/timesheets/{sheet['id']}"}

    @app.get("/api/timesheets/<key>")
    def show_sheet(key):
        return shown(read(key))

    @app.delete("/api/timesheets/<key>")
    def delete_sheet(key):
        editable(key)
        if "delete_leaves_entries" not in on:
            for entry in entries_of(key):
                del db.entries[entry["id"]]
        del db.sheets[key]
        return "", 204

    @app.post("/api/timesheets/<key>/submit")
    def submit(key):
        sheet = editable(key)
        c.require(entries_of(key), 409, "The timesheet is empty")
        sheet.update(status="SUBMITTED", decidedBy=None)
        if "resubmit_keeps_reason" not in on:
            sheet["reason"] = None
        return shown(sheet)

    @app.post("/api/timesheets/<key>/approve")
    def approve(key):
        sheet = decidable(key)
        c.require(sheet["user"] != me() or "manager_approves_own" in on, 403, "Forbidden")
        sheet.update(status="APPROVED", decidedBy=me())
        return shown(sheet)

    @app.post("/api/timesheets/<key>/reject")
    def reject(key):
        sheet, reason = decidable(key), c.text(c.body().get("reason"), "reason", 200)
        sheet.update(status="REJECTED", decidedBy=me(), reason=reason)
        return shown(sheet)

    @app.get("/api/timesheets/<key>/entries")
    def entries(key):
        find(db.sheets, key)
        if "entries_skip_owner_check" not in on:
            read(key)
        rows = entries_of(key)
        if (billable := c.query_bool("billable")) is not None:
            rows = [e for e in rows if e["billable"] == billable]
        return paged(rows, {"date": lambda e: e["date"], "minutes": lambda e: e["minutes"]})

    @app.post("/api/timesheets/<key>/entries")
    def add_entry(key):
        return insert(db.entries, "ENT", entry_fields(editable(key))), 201

    @app.patch("/api/timesheets/<key>/entries/<entry_id>")
    def change_entry(key, entry_id):
        sheet, entry = editable(key), entry_in(key, entry_id)
        entry.update(entry_fields(sheet, entry))
        return entry

    @app.delete("/api/timesheets/<key>/entries/<entry_id>")
    def delete_entry(key, entry_id):
        editable(key, *(["SUBMITTED"] if "submitted_entry_deletable" in on else []))
        del db.entries[entry_in(key, entry_id)["id"]]
        return "", 204

    @app.get("/api/reports/hours")
    def report():
        first = c.day(request.args.get("from") or "2000-01-01", "from")
        last = c.day(request.args.get("to") or "2099-12-31", "to")
        rows = [e for e in db.entries.values() if first <= e["date"] <= last]
        if ROLES[me()] == "employee" and "report_not_scoped" not in on:
            own = {s["id"] for s in db.sheets.values() if s["user"] == me()}
            rows = [e for e in rows if e["timesheetId"] in own]
        totals = []
        for key, project in db.projects.items():
            booked = [e for e in rows if e["projectId"] == key]
            billed = [e["minutes"] for e in booked if e["billable"]]
            parts = billed if "amount_rounded_per_entry" in on else [sum(billed)]
            rate = Decimal(project["hourlyRate"])
            amount = sum((rate * part / 60).quantize(CENT, ROUND_HALF_UP) for part in parts)
            if minutes := sum(e["minutes"] for e in booked):
                totals.append({"projectId": key, "minutes": minutes, "amount": f"{amount:.2f}"})
        return {"from": first, "to": last, "projects": totals}

    return c.one_at_a_time(app)


def record(url):
    anyone = c.client(url)

    def login(name):
        credentials = {"username": name, "password": f"{name}-secret"}
        token = anyone("POST", "/api/auth/token", credentials)["accessToken"]
        return c.client(f"{url.rstrip('/')}/api", headers={"Authorization": f"Bearer {token}"})

    anyone("POST", "/reset")
    tess = login("tess")
    tess("GET", "/projects?archived=false")
    project = tess("GET", "/projects?keyword=Website")["content"][0]["id"]
    path = f"/timesheets/{tess('POST', '/timesheets', {'weekOf': '2025-03-19'})['id']}"
    new = {
        "projectId": project,
        "date": "2025-03-18",
        "minutes": 180,
        "billable": True,
        "comment": "Search page",
    }
    first = tess("POST", f"{path}/entries", new)["id"]
    other = {"projectId": "PRJ-103", "date": "2025-03-19", "minutes": 45, "billable": False}
    second = tess("POST", f"{path}/entries", other)["id"]
    tess("PATCH", f"{path}/entries/{first}", {"minutes": 210, "comment": "Search and filters"})
    tess("GET", f"{path}/entries?sortBy=minutes&direction=DESC")
    tess("DELETE", f"{path}/entries/{second}")
    tess("POST", f"{path}/submit")
    tess("GET", "/timesheets?sortBy=weekStart&direction=DESC")
    marek = login("marek")
    marek("GET", f"{path}/entries?billable=true&sortBy=date")
    marek("POST", f"{path}/approve")
    tess("GET", path)

    anyone("POST", "/reset")
    marek, bilal = login("marek"), login("bilal")
    marek("GET", "/timesheets?status=SUBMITTED&sortBy=totalMinutes&direction=ASC")
    marek("GET", "/timesheets?user=tess&page=1&size=1")
    marek("POST", "/timesheets/TS-103/reject", {"reason": "Thursday is missing."})
    marek("GET", "/reports/hours?from=2025-03-01&to=2025-03-31")
    bilal("GET", "/timesheets?status=REJECTED,SUBMITTED")
    bilal("GET", "/timesheets/TS-103/entries")
    spare = bilal("POST", "/timesheets", {"weekOf": "2025-03-24"})["id"]
    bilal("DELETE", f"/timesheets/{spare}")

    anyone("POST", "/reset")
    hana = login("hana")
    new = {
        "code": "CRM",
        "name": "Customer portal",
        "client": "Northwind",
        "hourlyRate": "102.50",
        "budgetHours": 120,
        "archived": False,
    }
    path = f"/projects/{hana('POST', '/projects', new)['id']}"
    hana("PUT", path, {**new, "budgetHours": 150, "archived": True})
    hana("GET", path)
    hana("GET", "/projects?client=Northwind&sortBy=budgetHours&direction=DESC")
    hana("GET", "/projects?archived=true&sortBy=client")
    hana("DELETE", path)
    hana("GET", "/projects?sortBy=code&page=0&size=2")
    hana("POST", "/timesheets/TS-104/approve")
    hana("GET", "/reports/hours")
