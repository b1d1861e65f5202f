"""A firm's invoices: POST /sessions, camelCase, cursors, problem details, PUT, prefixed ids.

Kinds taken from public reports: tax rounded by the line against by the invoice, a unique index
that counts soft-deleted rows, pages that lose rows with equal sort keys, and a count made by
another query than its list. The rest are common experience.
"""

from datetime import date, timedelta
from decimal import ROUND_DOWN, ROUND_HALF_UP, Decimal
from types import SimpleNamespace

from flask import request

from . import _common as c

MISTAKES = {
    "auditor_can_void": "The read-only auditor can void an invoice.",
    "payments_skip_ownership": "A seller can list the payments of another's invoice.",
    "customer_id_unchecked": "A seller can draw up an invoice for another's customer.",
    "owner_filter_replaces_scope": "The owner filter overwrites the limit to one's own customers.",
    "search_folds_ascii_only": "A search ignores the case of ASCII letters only.",
    "cursor_skips_ties": "The next page starts after the sort value, so it loses equal rows.",
    "count_includes_deleted": "totalCount counts deleted customers.",
    "only_first_status": "Of several statuses in a filter, only the first is used.",
    "null_due_sorts_first": "Invoices without a due date sort first, not last.",
    "overdue_on_due_day": "An invoice is overdue on the day that it is due.",
    "report_counts_void": "The receivables count void invoices.",
    "email_unique_by_case": "Two customers can have addresses that differ only in case.",
    "deleted_email_stays_taken": "The address of a deleted customer cannot be used again.",
    "zero_terms_defaulted": "Terms of 0 days become the default of 30.",
    "astral_text_fails": "A description with a four-byte character, such as an emoji, gives 500.",
    "tax_rounded_per_line": "Tax is rounded on each line, not once for the invoice.",
    "price_truncated": "A unit price with more than two decimals is cut off, not rounded.",
    "issued_name_follows_customer": "Renaming a customer changes invoices that were issued.",
    "issued_line_deletable": "A line can be deleted from an invoice that was issued.",
    "payment_delete_keeps_paid": "An invoice stays paid when its payment is deleted.",
}

USERS = {"marta": "accountant", "jonas": "seller", "priya": "seller", "aldo": "auditor"}
STATUSES = ("draft", "open", "paid", "void")
METHODS = ("transfer", "card", "cash")
ZERO = Decimal("0.00")


def _cents(amount):
    return amount.quantize(ZERO, ROUND_HALF_UP)


def _table(prefix, columns, rows, **rest):
    made = (
        {"id": f"{prefix}-{n}", **rest, **dict(zip(columns.split(), row, strict=True))}
        for n, row in enumerate(rows, 101)
    )
    return {row["id"]: row for row in made}


def _seed():
    customers = [
        ("jonas", "Birch Dental", "office@birch.example", 30, "GB123456789"),
        ("jonas", "Café Lumière", "hello@lumiere.example", 14, None),
        ("priya", "Harbour Books", "pay@harbour.example", 30, "GB987654321"),
        ("priya", "Quarry Gym", "desk@quarry.example", 7, None),
    ]
    invoices = [
        ("CUS-101", "paid", "N-0001", "Birch Dental", "2024-01-10", "2024-02-09", "Website"),
        ("CUS-102", "open", "N-0002", "Café Lumière", "2024-02-05", "2024-02-19", None),
        ("CUS-103", "open", "N-0003", "Harbour Books", "2024-03-01", "2024-03-31", "Catalogue"),
        ("CUS-101", "draft", None, None, None, None, "Spring leaflets"),
    ]
    lines = [
        ("INV-101", "Design", 10, "60.00", 20),
        ("INV-102", "Menus", 200, "0.75", 20),
        ("INV-103", "Layout", 8, "55.00", 20),
        ("INV-103", "Printing", 100, "2.40", 0),
        ("INV-104", "Leaflets", 500, "0.18", 5),
    ]
    payments = [
        ("INV-101", "720.00", "transfer", "2024-02-01"),
        ("INV-103", "300.00", "card", "2024-03-15"),
    ]
    columns = "customerId status number billedTo issuedOn dueOn memo"
    return {
        "customers": _table("CUS", "owner name email termsDays vatId", customers),
        "deleted": [],
        "invoices": _table("INV", columns, invoices),
        "lines": _table("LIN", "invoiceId description quantity unitPrice taxPercent", lines),
        "payments": _table("PAY", "invoiceId amount method paidOn", payments),
        "sessions": {},
        "serial": 200,
        "issued": 3,
    }


def _problem(e):
    status = 400 if e.status == 422 else e.status
    params = [{"name": e.field, "reason": e.message}] if e.field else []
    title = "The request is not acceptable" if e.field else e.message
    problem = {"title": title, "status": status, "invalidParams": params}
    return problem, status, {"Content-Type": "application/problem+json"}


def create_app():
    on = c.switched_on(MISTAKES)
    db = SimpleNamespace(**_seed())
    app = c.new_app(__name__, _problem)

    def next_id(prefix):
        db.serial += 1
        return f"{prefix}-{db.serial}"

    def insert(table, prefix, row):
        row["id"] = next_id(prefix)
        table[row["id"]] = row
        return row

    def me(*roles):
        c.require(c.bearer() in db.sessions, 401, "Sign in first")
        user = db.sessions[c.bearer()]
        c.require(not roles or USERS[user] in roles, 403, "Your role does not allow this")
        return user

    def writer():
        return me("accountant", "seller")

    def mine(customer):
        return USERS[me()] != "seller" or customer["owner"] == me()

    def customer_of(invoice):
        return db.customers[invoice["customerId"]]

    def find_customer(key):
        me()
        c.require(key in db.customers and mine(db.customers[key]), 404, "Unknown customer")
        return db.customers[key]

    def find_invoice(key, *, anybodys=False):
        me()
        invoice = db.invoices.get(key)
        c.require(invoice and (anybodys or mine(customer_of(invoice))), 404, "Unknown invoice")
        return invoice

    def in_status(invoice, status):
        c.require(invoice["status"] == status, 409, f"The invoice's status is not {status}")

    def children(table, key):
        return [row for row in table.values() if row["invoiceId"] == key]

    def shown(invoice):
        lines = children(db.lines, invoice["id"])
        nets = [Decimal(line["unitPrice"]) * line["quantity"] for line in lines]
        taxes = [net * line["taxPercent"] / 100 for net, line in zip(nets, lines, strict=True)]
        tax = _cents(sum(map(_cents, taxes) if "tax_rounded_per_line" in on else taxes, ZERO))
        total = sum(nets, tax)
        paid = sum(Decimal(p["amount"]) for p in children(db.payments, invoice["id"]))
        view = {**invoice, "tax": str(tax), "total": str(total), "balance": str(total - paid)}
        if invoice["status"] == "draft" or "issued_name_follows_customer" in on:
            view["billedTo"] = customer_of(invoice)["name"]
        return {**view, "lines": lines}

    def optional(data, name, longest):
        return None if data.get(name) is None else c.text(data[name], name, longest, blank=True)

    def customer_fields(own=None):
        data = c.body()
        new = {
            "name": c.text(data.get("name"), "name", 80),
            "email": c.email(data.get("email"), "email"),
            "vatId": optional(data, "vatId", 20),
            "termsDays": 30,
        }
        if data.get("termsDays") is not None:
            days = c.integer(data["termsDays"], "termsDays", 0, 365)
            new["termsDays"] = (days or 30) if "zero_terms_defaulted" in on else days
        others = [r for r in db.customers.values() if r is not own]
        others += db.deleted if "deleted_email_stays_taken" in on else []
        fold = str if "email_unique_by_case" in on else str.lower
        c.require(
            all(fold(r["email"]) != fold(new["email"]) for r in others), 409, "taken", "email"
        )
        return new

    def search(rows, *columns):
        def fold(value):
            if "search_folds_ascii_only" in on:
                return "".join(ch.lower() if ch.isascii() else ch for ch in value)
            return value.lower()

        query = fold(request.args.get("keyword", ""))
        return [r for r in rows if any(query in fold(r[name] or "") for name in columns)]

    def paged(rows, keys, uncounted=0):
        args, keys = request.args, {"id": lambda r: r["id"], **keys}
        key = keys[c.choice(args.get("sortBy") or "id", "sortBy", keys)]
        down = c.choice(args.get("direction") or "ASC", "direction", ("ASC", "DESC")) == "DESC"
        rows = c.ordered(rows, key, down, nulls_high="null_due_sorts_first" not in on)
        count, size = len(rows) + uncounted, min(c.query_int("pageSize", 10, 1), 100)
        if after := args.get("after"):
            at = [r["id"] for r in rows].index(c.choice(after, "after", [r["id"] for r in rows]))
            last, rows = rows[at], rows[at + 1 :]
            if "cursor_skips_ties" in on:
                rows = [r for r in rows if key(r) != key(last)]
        cursor = rows[size - 1]["id"] if len(rows) > size else None
        return {"items": rows[:size], "totalCount": count, "nextCursor": cursor}

    @app.post("/reset")
    def reset():
        vars(db).update(_seed())
        return "", 204

    @app.post("/sessions")
    def sign_in():
        data = c.body()
        user = c.text(data.get("username"), "username", 40)
        c.require(user in USERS and data.get("password") == f"{user}-secret", 401, "Bad sign-in")
        token = next_id(f"session-{user}")
        db.sessions[token] = user
        return {"token": token, "role": USERS[user]}, 201

    @app.get("/customers")
    def customers():
        me()
        owner = request.args.get("owner")

        def matching(rows):
            if not (owner and "owner_filter_replaces_scope" in on):
                rows = [r for r in rows if mine(r)]
            return search([r for r in rows if not owner or r["owner"] == owner], "name", "email")

        keys = {"name": lambda r: r["name"].lower(), "termsDays": lambda r: r["termsDays"]}
        gone = len(matching(db.deleted)) if "count_includes_deleted" in on else 0
        return paged(matching(db.customers.values()), keys, gone)

    @app.post("/customers")
    def create_customer():
        return insert(db.customers, "CUS", {"owner": writer(), **customer_fields()}), 201

    @app.get("/customers/<key>")
    def show_customer(key):
        return find_customer(key)

    @app.put("/customers/<key>")
    def replace_customer(key):
        writer()
        customer = find_customer(key)
        customer.update(customer_fields(customer))
        return customer

    @app.delete("/customers/<key>")
    def delete_customer(key):
        writer()
        find_customer(key)
        billed = any(i["customerId"] == key for i in db.invoices.values())
        c.require(not billed, 409, "The customer has invoices")
        db.deleted.append(db.customers.pop(key))
        return "", 204

    @app.get("/invoices")
    def invoices():
        me()
        args = request.args
        rows = [shown(i) for i in db.invoices.values() if mine(customer_of(i))]
        if args.get("status"):
            wanted = [c.choice(s, "status", STATUSES) for s in args["status"].split(",")]
            wanted = wanted[:1] if "only_first_status" in on else wanted
            rows = [r for r in rows if r["status"] in wanted]
        if customer := args.get("customerId"):
            rows = [r for r in rows if r["customerId"] == customer]
        keys = {"dueOn": lambda r: r["dueOn"], "total": lambda r: Decimal(r["total"])}
        return paged(search(rows, "number", "memo"), keys)

    @app.post("/invoices")
    def create_invoice():
        writer()
        data = c.body()
        key = c.text(data.get("customerId"), "customerId", 20)
        known = key in db.customers and (mine(db.customers[key]) or "customer_id_unchecked" in on)
        c.valid(known, "customerId", "is unknown")
        new = {"customerId": key, "memo": optional(data, "memo", 200), "status": "draft"}
        new.update(dict.fromkeys(("number", "billedTo", "issuedOn", "dueOn")))
        return shown(insert(db.invoices, "INV", new)), 201

    @app.get("/invoices/<key>")
    def show_invoice(key):
        return shown(find_invoice(key))

    @app.delete("/invoices/<key>")
    def delete_invoice(key):
        writer()
        in_status(find_invoice(key), "draft")
        for line in children(db.lines, key):
            del db.lines[line["id"]]
        del db.invoices[key]
        return "", 204

    @app.post("/invoices/<key>/lines")
    def add_line(key):
        writer()
        in_status(find_invoice(key), "draft")
        data, rounding = c.body(), ROUND_DOWN if "price_truncated" in on else ROUND_HALF_UP
        new = {
            "invoiceId": key,
            "description": c.text(data.get("description"), "description", 120),
            "quantity": c.integer(data.get("quantity"), "quantity", 1, 10_000),
            "unitPrice": c.money(data.get("unitPrice"), "unitPrice", rounding),
            "taxPercent": c.integer(data.get("taxPercent", 20), "taxPercent", 0, 100),
        }
        if "astral_text_fails" in on:
            c.require(max(new["description"]) <= "\uffff", 500, "Internal Server Error")
        return insert(db.lines, "LIN", new), 201

    @app.delete("/invoices/<key>/lines/<line_id>")
    def delete_line(key, line_id):
        writer()
        invoice = find_invoice(key)
        c.require(db.lines.get(line_id) in children(db.lines, key), 404, "Unknown line")
        if "issued_line_deletable" not in on:
            in_status(invoice, "draft")
        del db.lines[line_id]
        return "", 204

    @app.post("/invoices/<key>/issue")
    def issue(key):
        writer()
        invoice = find_invoice(key)
        day, customer = c.day(c.body().get("issuedOn"), "issuedOn"), customer_of(invoice)
        c.valid(day < "9000", "issuedOn", "is too late")
        in_status(invoice, "draft")
        c.require(children(db.lines, key), 409, "The invoice has no lines")
        due = date.fromisoformat(day) + timedelta(customer["termsDays"])
        db.issued += 1
        invoice.update(status="open", number=f"N-{db.issued:04}", billedTo=customer["name"])
        invoice.update(issuedOn=day, dueOn=due.isoformat())
        return shown(invoice)

    @app.post("/invoices/<key>/void")
    def void(key):
        me("accountant", "auditor" if "auditor_can_void" in on else None)
        invoice = find_invoice(key)
        in_status(invoice, "open")
        c.require(not children(db.payments, key), 409, "The invoice has payments")
        invoice["status"] = "void"
        return shown(invoice)

    @app.get("/invoices/<key>/payments")
    def payments(key):
        find_invoice(key, anybodys="payments_skip_ownership" in on)
        return paged(children(db.payments, key), {})

    @app.post("/invoices/<key>/payments")
    def pay(key):
        me("accountant")
        invoice, data = find_invoice(key), c.body()
        new = {
            "invoiceId": key,
            "amount": c.money(data.get("amount"), "amount"),
            "method": c.choice(data.get("method"), "method", METHODS),
            "paidOn": c.day(data.get("paidOn"), "paidOn"),
        }
        in_status(invoice, "open")
        amount, balance = Decimal(new["amount"]), Decimal(shown(invoice)["balance"])
        c.valid(0 < amount <= balance, "amount", "must be above 0 and within the balance")
        if amount == balance:
            invoice["status"] = "paid"
        return insert(db.payments, "PAY", new), 201

    @app.delete("/invoices/<key>/payments/<payment_id>")
    def delete_payment(key, payment_id):
        me("accountant")
        invoice = find_invoice(key)
        c.require(db.payments.get(payment_id) in children(db.payments, key), 404, "Unknown payment")
        del db.payments[payment_id]
        if "payment_delete_keeps_paid" not in on:
            invoice["status"] = "open"
        return "", 204

    @app.get("/reports/receivables")
    def receivables():
        me("accountant", "auditor")
        day = c.day(request.args.get("asOf"), "asOf")
        counted = ("open", "void") if "report_counts_void" in on else ("open",)
        rows = [shown(i) for i in db.invoices.values() if i["status"] in counted]
        rows = [r for r in rows if r["issuedOn"] <= day]
        on_the_day = "overdue_on_due_day" in on
        late = [r for r in rows if r["dueOn"] < day or (on_the_day and r["dueOn"] == day)]
        owed, overdue = (str(sum((Decimal(r["balance"]) for r in x), ZERO)) for x in (rows, late))
        return {"asOf": day, "invoiceCount": len(rows), "outstanding": owed, "overdue": overdue}

    return c.one_at_a_time(app)


def record(url):
    anyone = c.client(url)

    def sign_in(name):
        session = anyone("POST", "/sessions", {"username": name, "password": f"{name}-secret"})
        return c.client(url, headers={"Authorization": f"Bearer {session['token']}"})

    anyone("POST", "/reset")
    aldo = sign_in("aldo")
    cursor = aldo("GET", "/customers?sortBy=name&pageSize=2")["nextCursor"]
    aldo("GET", f"/customers?sortBy=name&pageSize=2&after={cursor}")
    aldo("GET", "/customers?owner=priya&sortBy=termsDays&direction=DESC")
    aldo("GET", "/invoices?status=open&sortBy=dueOn&direction=ASC")
    aldo("GET", "/invoices?customerId=CUS-101&sortBy=total")
    aldo("GET", "/invoices?keyword=catalogue")
    aldo("GET", "/reports/receivables?asOf=2024-03-20")

    anyone("POST", "/reset")
    jonas = sign_in("jonas")
    new = {"name": "Elm Vets", "email": "bills@elm.example", "termsDays": 21, "vatId": "GB5550001"}
    customer = jonas("POST", "/customers", new)["id"]
    jonas("PUT", f"/customers/{customer}", {**new, "name": "Elm Street Vets"})
    invoice = jonas("POST", "/invoices", {"customerId": customer, "memo": "Signs"})
    path = f"/invoices/{invoice['id']}"
    line = {"description": "Shop sign", "quantity": 2, "unitPrice": "112.50", "taxPercent": 20}
    jonas("POST", f"{path}/lines", line)
    extra = jonas("POST", f"{path}/lines", {**line, "description": "Fitting", "unitPrice": "19.99"})
    jonas("DELETE", f"{path}/lines/{extra['id']}")
    jonas("POST", f"{path}/issue", {"issuedOn": "2024-04-02"})
    marta = sign_in("marta")
    marta(
        "POST", f"{path}/payments", {"amount": "270.00", "method": "card", "paidOn": "2024-04-09"}
    )
    jonas("GET", path)
    jonas("DELETE", "/invoices/INV-104")

    anyone("POST", "/reset")
    priya = sign_in("priya")
    priya("GET", "/customers?keyword=gym")
    priya("GET", "/customers/CUS-104")
    priya("GET", "/invoices?status=open,draft")
    priya("GET", "/invoices/INV-103/payments")
    priya("DELETE", "/customers/CUS-104")

    anyone("POST", "/reset")
    marta = sign_in("marta")
    part = {"amount": "100.00", "method": "transfer", "paidOn": "2024-03-28"}
    payment = marta("POST", "/invoices/INV-103/payments", part)
    marta("DELETE", f"/invoices/INV-103/payments/{payment['id']}")
    marta("GET", "/reports/receivables?asOf=2024-04-15")
    marta("POST", "/invoices/INV-102/void")
    marta("GET", "/invoices")
