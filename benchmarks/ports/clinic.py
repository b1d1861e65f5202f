"""A veterinary clinic: vets own patients, patients have visits. Held out.

A vet sees their own patients and the shared ones, and changes only their own. Reception sees
everything but clinical notes and changes nothing. The manager may do anything.

Public reports behind some of the mistakes (the others are from general experience):

- `total_counts_deleted`: octobercms/october 3138, ebean-orm/ebean 511
- `nulls_sort_high`: grafana/grafana 46466, mozilla/sumo 1464
- `search_minds_case`: Admidio/admidio 692, frappe/erpnext 56241
- `null_does_not_clear`: spring-projects/spring-data-rest 727
- `zero_values_not_saved`: factly/kavach 63
"""

from decimal import ROUND_HALF_EVEN, ROUND_HALF_UP, Decimal

from flask import g, request

from . import _common as c

MISTAKES = {
    "visit_under_any_patient": "A visit is found by its id alone, whichever patient is named.",
    "sharing_allows_new_visits": "A vet can add a visit to a colleague's shared patient.",
    "embedded_visits_show_notes": "Reception sees clinical notes through include=visits.",
    "search_escapes_scope": "A match on the keeper's email finds patients hidden from the vet.",
    "vet_can_reassign": "A vet can change a patient's vet_id, which only the manager may.",
    "total_counts_deleted": "The patient list's total counts deleted patients.",
    "nulls_sort_high": "Patients with no birth date or weight sort at the other end.",
    "search_minds_case": "The search is case-sensitive.",
    "last_day_left_out": "The visit list's `to` day ends at its first moment.",
    "tag_matches_part": "The tag filter also matches part of a tag.",
    "false_filter_ignored": "neutered=false does not filter.",
    "average_counts_nulls": "The summary's mean duration counts an unknown duration as zero.",
    "null_does_not_clear": "Null in a patient's update leaves the old value.",
    "zero_values_not_saved": "False, zero and empty text in a visit's update are not saved.",
    "offset_dropped": "A visit's time loses its offset instead of being converted to UTC.",
    "fee_rounds_to_even": "Half a cent rounds to even instead of up.",
    "chip_not_unique_on_update": "An update can give a patient another's microchip.",
    "keeper_replaced": "An update of part of the keeper erases the other parts.",
    "visits_outlive_patient": "A deleted patient's visits stay in the lists and the summary.",
    "name_limit_in_bytes": "A patient's name is measured in bytes instead of characters.",
}

USERS = {
    "ana-token": {"id": 1, "name": "Ana", "role": "vet"},
    "ben-token": {"id": 2, "name": "Ben", "role": "vet"},
    "rita-token": {"id": 3, "name": "Rita", "role": "reception"},
    "omar-token": {"id": 4, "name": "Omar", "role": "manager"},
}
SPECIES = ("cat", "dog", "rabbit", "bird")
KINDS = ("checkup", "vaccination", "surgery", "dental")
NO_KEEPER = {"name": None, "email": None, "phone": None}
NULLABLE = ("born_on", "weight_kg", "microchip")


def seed():
    patients = [
        (1, "Biscuit", "dog", "2018-04-02", 21.5, True, False, ["senior", "diet"], "Hale"),
        (1, "Miso", "cat", "2021-09-15", 4.2, True, True, ["indoor"], "Ito"),
        (1, "Clover", "rabbit", None, 1.8, False, False, [], "Novak"),
        (2, "Rocket", "dog", "2022-01-30", 12.0, False, True, ["dietary-trial"], "Diaz"),
        (2, "Pepper", "cat", "2015-06-11", 5.1, True, False, ["senior"], "Okafor"),
        (2, "Kiwi", "bird", "2023-03-08", None, False, False, ["indoor"], "Lund"),
    ]
    visits = [
        (1, "2025-03-03T09:00:00Z", "checkup", 20, "45.00", True, "Stiff left hip."),
        (1, "2025-03-17T14:30:00Z", "dental", 60, "180.50", False, "Two teeth removed."),
        (2, "2025-03-05T10:15:00Z", "vaccination", 10, "32.00", True, "No reaction."),
        (4, "2025-03-10T11:00:00Z", "checkup", 25, "45.00", False, "Itchy skin."),
        (5, "2025-04-01T08:30:00Z", "surgery", 90, "420.00", True, "Lump removed."),
        (5, "2025-04-12T16:00:00Z", "checkup", None, "0.00", True, "Healing well."),
    ]
    state = {"patients": {}, "visits": {}}
    columns = ("vet_id", "name", "species", "born_on", "weight_kg", "neutered", "shared", "tags")
    for n, (*values, keeper) in enumerate(patients, 1):
        state["patients"][n] = {
            "id": n,
            **dict(zip(columns, values, strict=True)),
            "microchip": f"CH-{9000 + n}",
            "keeper": {
                "name": keeper,
                "email": f"{keeper.lower()}@example.com",
                "phone": f"555-010{n}",
            },
            "deleted": False,
        }
    columns = ("patient_id", "starts_at", "kind", "minutes", "fee", "paid", "notes")
    for n, values in enumerate(visits, 1):
        state["visits"][n] = {"id": n, **dict(zip(columns, values, strict=True)), "deleted": False}
    return state


def public(row):
    return {key: value for key, value in row.items() if key != "deleted"}


def checked(data, rules, required=(), nullable=()):
    for field in required:
        c.valid(field in data, field, "is required")
    return {
        field: None if data[field] is None and field in nullable else rule(data[field], field)
        for field, rule in rules.items()
        if field in data
    }


def weight(value, field):
    c.valid(type(value) in (int, float) and 0 < value <= 200, field, "must be a weight")
    return round(float(value), 2)


def keeper(value, field):
    c.valid(isinstance(value, dict), field, "must be an object")
    rules = {
        "name": lambda v, f: c.text(v, f, 60),
        "email": c.email,
        "phone": lambda v, f: c.text(v, f, 20),
    }
    return checked(value, rules, nullable=rules)


def sorted_by(rows, fields, *, nulls_high=False):
    wanted = request.args.get("sort") or "id"
    field = c.choice(wanted.removeprefix("-"), "sort", ("id", *fields))
    convert = {"name": str.lower, "fee": Decimal}.get(field, lambda value: value)
    return c.ordered(rows, lambda r: convert(r[field]), wanted[0] == "-", nulls_high=nulls_high)


def paged(rows, show, total):
    page, size = c.query_int("page", 1, 1), min(c.query_int("per_page", 10, 1), 50)
    return {
        "data": [show(row) for row in rows[(page - 1) * size : page * size]],
        "meta": {"page": page, "per_page": size, "total": total},
    }


def create_app():
    on = c.switched_on(MISTAKES)
    app = c.new_app(
        __name__, lambda e: ({"error": {"message": e.message, "field": e.field}}, e.status)
    )
    state = seed()
    name_size = (
        (lambda name: len(name.encode(errors="replace"))) if "name_limit_in_bytes" in on else len
    )
    rounding = ROUND_HALF_EVEN if "fee_rounds_to_even" in on else ROUND_HALF_UP
    patient_rules = {
        "name": lambda v, f: c.text(v, f, 30, size=name_size),
        "species": lambda v, f: c.choice(v, f, SPECIES),
        "born_on": c.day,
        "weight_kg": weight,
        "neutered": c.boolean,
        "shared": c.boolean,
        "tags": c.words,
        "microchip": lambda v, f: c.text(v, f, 20),
        "keeper": keeper,
        "vet_id": lambda v, f: c.integer(v, f, 1, 2),
    }
    visit_rules = {
        "starts_at": lambda v, f: c.moment(v, f, convert="offset_dropped" not in on),
        "kind": lambda v, f: c.choice(v, f, KINDS),
        "minutes": lambda v, f: c.integer(v, f, 0, 480),
        "fee": lambda v, f: c.money(v, f, rounding),
        "paid": c.boolean,
        "notes": lambda v, f: c.text(v, f, 500, blank=True),
    }

    def owns(patient):
        return g.user["role"] == "manager" or patient["vet_id"] == g.user["id"]

    def sees(patient):
        return owns(patient) or patient["shared"] or g.user["role"] == "reception"

    def find_patient(patient_id, *, write=False):
        patient = state["patients"].get(patient_id)
        c.require(patient and not patient["deleted"] and sees(patient), 404, "no such patient")
        c.require(not write or owns(patient), 403, "not your patient")
        return patient

    def find_visit(patient_id, visit_id, *, write=False):
        find_patient(patient_id, write=write)
        visit = state["visits"].get(visit_id)
        c.require(visit and not visit["deleted"], 404, "no such visit")
        if "visit_under_any_patient" not in on:
            c.require(visit["patient_id"] == patient_id, 404, "no such visit")
        return visit

    def visible_visits():
        rows = state["visits"].values()
        return [v for v in rows if not v["deleted"] and sees(state["patients"][v["patient_id"]])]

    def visits_of(patient_id):
        return [v for v in visible_visits() if v["patient_id"] == patient_id]

    def show_visit(visit):
        shown = public(visit)
        if g.user["role"] == "reception":
            del shown["notes"]
        return shown

    def require_free_chip(chip, patient_id=None):
        others = (p for p in state["patients"].values() if p["id"] != patient_id)
        taken = chip and any(p["microchip"] == chip and not p["deleted"] for p in others)
        c.require(not taken, 409, "is already registered", "microchip")

    def insert(table, values):
        row = {"id": len(state[table]) + 1, **values, "deleted": False}
        state[table][row["id"]] = row
        return {"data": public(row)}, 201

    @app.before_request
    def authenticate():
        if request.path != "/reset":
            g.user = USERS.get(c.bearer())
            c.require(g.user, 401, "sign in first")

    @app.post("/reset")
    def reset():
        state.update(seed())
        return "", 204

    @app.get("/patients")
    def list_patients():
        fold = str if "search_minds_case" in on else str.lower
        needle = fold(request.args.get("q", ""))

        def found(patient):
            by_email = needle and needle in fold(patient["keeper"]["email"] or "")
            if by_email and "search_escapes_scope" in on:
                return True
            return sees(patient) and (by_email or needle in fold(patient["name"]))

        rows = [p for p in state["patients"].values() if found(p)]
        if species := request.args.get("species"):
            c.choice(species, "species", SPECIES)
            rows = [p for p in rows if p["species"] == species]
        if tag := request.args.get("tag"):
            stored = ",".join if "tag_matches_part" in on else list
            rows = [p for p in rows if tag in stored(p["tags"])]
        neutered = c.query_bool("neutered")
        if neutered or (neutered is False and "false_filter_ignored" not in on):
            rows = [p for p in rows if p["neutered"] == neutered]
        live = [p for p in rows if not p["deleted"]]
        live = sorted_by(live, ("name", "born_on", "weight_kg"), nulls_high="nulls_sort_high" in on)
        return paged(live, public, len(rows if "total_counts_deleted" in on else live))

    @app.post("/patients")
    def create_patient():
        c.require(g.user["role"] != "reception", 403, "reception cannot register patients")
        is_vet = g.user["role"] == "vet"
        required = ("name", "species") if is_vet else ("name", "species", "vet_id")
        values = checked(c.body(), patient_rules, required, NULLABLE)
        vet_id = values.setdefault("vet_id", g.user["id"])
        c.require(not is_vet or vet_id == g.user["id"], 403, "only the manager assigns patients")
        require_free_chip(values.get("microchip"))
        values["keeper"] = NO_KEEPER | values.get("keeper", {})
        defaults = dict.fromkeys(NULLABLE) | {"neutered": False, "shared": False, "tags": []}
        return insert("patients", defaults | values)

    @app.get("/patients/<int:patient_id>")
    def get_patient(patient_id):
        shown = public(find_patient(patient_id))
        if include := request.args.get("include"):
            c.choice(include, "include", ("visits",))
            show = public if "embedded_visits_show_notes" in on else show_visit
            shown["visits"] = [show(visit) for visit in visits_of(patient_id)]
        return {"data": shown}

    @app.patch("/patients/<int:patient_id>")
    def update_patient(patient_id):
        patient = find_patient(patient_id, write=True)
        values = checked(c.body(), patient_rules, nullable=NULLABLE)
        moved = values.get("vet_id", patient["vet_id"]) != patient["vet_id"]
        if moved and "vet_can_reassign" not in on:
            c.require(g.user["role"] == "manager", 403, "only the manager assigns patients")
        if "chip_not_unique_on_update" not in on:
            require_free_chip(values.get("microchip"), patient_id)
        if "keeper" in values:
            base = NO_KEEPER if "keeper_replaced" in on else patient["keeper"]
            values["keeper"] = base | values["keeper"]
        if "null_does_not_clear" in on:
            values = {field: value for field, value in values.items() if value is not None}
        patient.update(values)
        return {"data": public(patient)}

    @app.delete("/patients/<int:patient_id>")
    def delete_patient(patient_id):
        find_patient(patient_id, write=True)["deleted"] = True
        if "visits_outlive_patient" not in on:
            for visit in visits_of(patient_id):
                visit["deleted"] = True
        return "", 204

    @app.get("/patients/<int:patient_id>/visits")
    def list_patient_visits(patient_id):
        find_patient(patient_id)
        return {"data": [show_visit(visit) for visit in visits_of(patient_id)]}

    @app.post("/patients/<int:patient_id>/visits")
    def create_visit(patient_id):
        lax = "sharing_allows_new_visits" in on and g.user["role"] == "vet"
        find_patient(patient_id, write=not lax)
        values = checked(c.body(), visit_rules, ("starts_at", "kind", "fee"), ("minutes",))
        defaults = {"patient_id": patient_id, "minutes": None, "paid": False, "notes": ""}
        return insert("visits", defaults | values)

    @app.get("/patients/<int:patient_id>/visits/<int:visit_id>")
    def get_visit(patient_id, visit_id):
        return {"data": show_visit(find_visit(patient_id, visit_id))}

    @app.patch("/patients/<int:patient_id>/visits/<int:visit_id>")
    def update_visit(patient_id, visit_id):
        visit = find_visit(patient_id, visit_id, write=True)
        values = checked(c.body(), visit_rules, nullable=("minutes",))
        if "zero_values_not_saved" in on:
            values = {field: value for field, value in values.items() if value or value is None}
        visit.update(values)
        return {"data": show_visit(visit)}

    @app.delete("/patients/<int:patient_id>/visits/<int:visit_id>")
    def delete_visit(patient_id, visit_id):
        visit = find_visit(patient_id, visit_id, write=True)
        c.require(not visit["paid"], 409, "a paid visit cannot be deleted")
        visit["deleted"] = True
        return "", 204

    @app.get("/visits")
    def list_visits():
        rows = visible_visits()
        if first := request.args.get("from"):
            first = c.day(first, "from")
            rows = [v for v in rows if v["starts_at"] >= first]
        if last := request.args.get("to"):
            clock = "T00:00:00Z" if "last_day_left_out" in on else "T23:59:59Z"
            last = c.day(last, "to") + clock
            rows = [v for v in rows if v["starts_at"] <= last]
        if kind := request.args.get("kind"):
            c.choice(kind, "kind", KINDS)
            rows = [v for v in rows if v["kind"] == kind]
        if (paid := c.query_bool("paid")) is not None:
            rows = [v for v in rows if v["paid"] == paid]
        return paged(sorted_by(rows, ("starts_at", "fee")), show_visit, len(rows))

    @app.get("/summary")
    def summary():
        rows = visible_visits()
        known = [v["minutes"] for v in rows if v["minutes"] is not None]
        count = len(rows if "average_counts_nulls" in on else known)
        zero = Decimal("0.00")
        return {
            "data": {
                "visits": len(rows),
                "billed": str(sum((Decimal(v["fee"]) for v in rows), zero)),
                "unpaid": str(sum((Decimal(v["fee"]) for v in rows if not v["paid"]), zero)),
                "mean_minutes": round(sum(known) / count, 1) if count else None,
            }
        }

    return c.one_at_a_time(app)


def record(url):
    anyone = c.client(url)
    ana, ben, rita, omar = (c.client(url, headers={"Authorization": f"Bearer {t}"}) for t in USERS)

    anyone("POST", "/reset")
    ana("GET", "/patients")
    waffle = {
        "name": "Waffle",
        "species": "dog",
        "born_on": "2020-05-20",
        "weight_kg": 9.4,
        "neutered": True,
        "shared": False,
        "tags": ["nervous"],
        "microchip": "CH-9100",
        "keeper": {"name": "Marsh", "email": "marsh@example.com", "phone": "555-0120"},
    }
    patient = f"/patients/{ana('POST', '/patients', waffle)['data']['id']}"
    ana("PATCH", patient, {"weight_kg": 9.9, "shared": True, "tags": ["nervous", "diet"]})
    booking = {
        "starts_at": "2025-05-06T09:30:00Z",
        "kind": "checkup",
        "minutes": 20,
        "fee": "45.00",
        "paid": False,
        "notes": "First visit.",
    }
    visit = f"{patient}/visits/{ana('POST', f'{patient}/visits', booking)['data']['id']}"
    ana("PATCH", visit, {"minutes": 30, "fee": "52.50", "paid": True, "notes": "Ears cleaned."})
    ana("GET", visit)
    ana("GET", f"{patient}?include=visits")
    ana("GET", "/patients?q=marsh")
    ana("GET", "/summary")

    anyone("POST", "/reset")
    rita("GET", "/patients?sort=name&page=2&per_page=3")
    rita("GET", "/patients?species=cat&neutered=true&sort=-born_on")
    rita("GET", "/patients?tag=senior&sort=weight_kg")
    rita("GET", "/patients/1")
    rita("GET", "/patients/1/visits")
    rita("GET", "/visits?from=2025-03-01&to=2025-03-31&sort=-starts_at&page=1&per_page=5")
    ben("GET", "/visits?kind=checkup&paid=false&sort=fee")
    ben("PATCH", "/patients/4/visits/4", {"starts_at": "2025-03-11T11:00:00Z", "kind": "dental"})
    ben("DELETE", "/patients/4/visits/4")
    ben("GET", "/patients/4/visits")

    anyone("POST", "/reset")
    made = omar("POST", "/patients", {"name": "Juno", "species": "cat", "vet_id": 2})
    patient = f"/patients/{made['data']['id']}"
    details = {
        "name": "Juniper",
        "species": "rabbit",
        "born_on": "2024-02-10",
        "neutered": True,
        "microchip": "CH-9200",
        "keeper": {"name": "Reyes", "email": "reyes@example.com", "phone": "555-0130"},
    }
    ben("PATCH", patient, details)
    omar("PATCH", patient, {"vet_id": 1})
    ana("GET", patient)
    omar("GET", "/patients")
    omar("DELETE", patient)
    omar("GET", "/visits")
