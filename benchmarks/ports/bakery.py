"""A bakery's shop: fixed tokens, page/per_page, `sort=-x`, data and meta, PATCH, integer ids.

Kinds taken from public reports: a total counted before the last filter (gravitee), zero values
skipped by an update (storm) and a null that does not clear (weaviate). The rest are common
experience.
"""

from decimal import Decimal
from types import SimpleNamespace

from flask import request

from . import _common as c

MISTAKES = {
    "line_of_any_order": "A line is found by its id alone, whichever order the path names.",
    "customer_filter_replaces_scope": "The customer filter shows a customer another's orders.",
    "baker_changes_price": "A baker can change a price, which only the owner may.",
    "cost_shown_in_category": "A category's products show their cost to customers.",
    "customer_cancels_late": "A customer can cancel an order that is already being baked.",
    "total_counts_unlisted": "A customer's total counts the products that are not listed.",
    "search_wildcards": "% and _ in a search are wildcards.",
    "price_sorts_as_text": "Prices sort as text, so 18.00 comes before 2.00.",
    "pickup_to_means_midnight": "pickup_to leaves out the day itself.",
    "vegan_false_ignored": "vegan=false does not filter.",
    "without_drops_plain": "An inner join makes `without` lose products with no allergens.",
    "sales_count_cancelled": "The sales report counts cancelled orders.",
    "zero_stock_ignored": "A PATCH of the stock to 0 is skipped as a zero value.",
    "null_keeps_note": "A PATCH of an order's note to null leaves the old note.",
    "name_unique_by_case": "A product's name may repeat another's in different case.",
    "lines_follow_price": "Old orders show a product's present price.",
    "pickup_offset_dropped": "The offset of a pickup time is dropped, not converted.",
    "inscription_counts_bytes": "An inscription's length is counted in bytes.",
    "refused_order_takes_stock": "An order refused at a later line keeps the earlier ones' stock.",
    "category_takes_products": "Deleting a category deletes its products too.",
}

USERS = {"greta": "owner", "pavel": "baker", "amara": "customer", "luis": "customer"}
TOKENS = {f"{name}-token": name for name in USERS}
STAFF = ("owner", "baker")
STEPS = ("placed", "baking", "collected")
DEFAULTS = {
    "category_id": None,
    "description": None,
    "cost": "0.00",
    "stock": 0,
    "vegan": False,
    "listed": True,
    "allergens": [],
}


def _table(columns, rows, **shared):
    return {
        n: {"id": n, **shared, **dict(zip(columns.split(), row, strict=True))}
        for n, row in enumerate(rows, 1)
    }


def _seed():
    categories = _table("name", [("Bread",), ("Pastry",), ("Cakes",)])
    products = _table(
        "name category_id price cost stock vegan listed allergens",
        [
            ("Rye loaf", 1, "4.80", "1.40", 20, True, True, ["gluten"]),
            ("Baguette", 1, "2.60", "0.70", 30, True, True, ["gluten"]),
            ("Croissant", 2, "2.10", "0.65", 40, False, True, ["gluten", "milk"]),
            ("Walnut cake", 3, "18.00", "6.50", 3, False, True, ["gluten", "egg", "nuts"]),
            ("Coconut bite", 2, "1.50", "0.40", 25, True, True, []),
            ("Stollen", 3, "12.50", "4.20", 0, False, False, ["gluten", "milk", "nuts"]),
        ],
        description=None,
    )
    orders = _table(
        "customer status pickup_at note",
        [
            ("amara", "placed", "2025-05-09T08:30:00Z", "Sliced, please."),
            ("luis", "placed", "2025-05-10T09:00:00Z", None),
            ("amara", "baking", "2025-05-08T15:00:00Z", None),
            ("luis", "collected", "2025-05-05T07:15:00Z", None),
        ],
    )
    lines = _table(
        "order_id product_id quantity unit_price inscription",
        [
            (1, 1, 2, "4.80", None),
            (1, 3, 4, "2.10", None),
            (2, 2, 3, "2.60", None),
            (3, 4, 1, "18.00", "Well done"),
            (4, 3, 6, "2.10", None),
        ],
    )
    return {
        "categories": categories,
        "products": products,
        "orders": orders,
        "lines": lines,
        "serial": 20,
    }


def create_app():
    on = c.switched_on(MISTAKES)
    db = SimpleNamespace(**_seed())
    app = c.new_app(
        __name__, lambda e: ({"error": {"message": e.message, "param": e.field}}, e.status)
    )

    def nullable(check, *limits, **options):
        return lambda v, f: None if v is None else check(v, f, *limits, **options)

    def reference(value, field, table):
        c.valid(type(value) is int and value in getattr(db, table), field, "does not exist")
        return value

    def size(value):
        in_bytes = "inscription_counts_bytes" in on
        return len(value.encode(errors="replace") if in_bytes else value)

    product_checks = {
        "name": lambda v, f: c.text(v, f, 80),
        "price": c.money,
        "category_id": nullable(reference, "categories"),
        "description": nullable(c.text, 500, blank=True),
        "cost": c.money,
        "stock": lambda v, f: c.integer(v, f, 0, 10_000),
        "vegan": c.boolean,
        "listed": c.boolean,
        "allergens": c.words,
    }
    order_checks = {
        "pickup_at": lambda v, f: c.moment(v, f, convert="pickup_offset_dropped" not in on),
        "note": nullable(c.text, 300, blank=True),
    }
    line_checks = {
        "product_id": lambda v, f: reference(v, f, "products"),
        "quantity": lambda v, f: c.integer(v, f, 1, 500),
        "inscription": nullable(c.text, 24, size=size),
    }

    def checked(checks, data, *, partial=False):
        return {f: check(data.get(f), f) for f, check in checks.items() if f in data or not partial}

    def insert(table, row):
        db.serial += 1
        table[db.serial] = {"id": db.serial, **row}
        return table[db.serial]

    def me(*roles):
        c.require(c.bearer() in TOKENS, 401, "a valid token is needed")
        name = TOKENS[c.bearer()]
        c.require(not roles or USERS[name] in roles, 403, "not allowed")
        return name

    def staff():
        return USERS[me()] in STAFF

    def find(table, key, visible=lambda row: True):
        me()
        c.require(key in table and visible(table[key]), 404, "not found")
        return table[key]

    def on_sale(product):
        return staff() or product["listed"]

    def mine(order):
        return staff() or order["customer"] == me()

    def open_order(key):
        order = find(db.orders, key, mine)
        c.require(order["status"] == "placed", 409, "the order can no longer be changed")
        return order

    def lines_of(order):
        return [line for line in db.lines.values() if line["order_id"] == order["id"]]

    def product_view(product):
        return {f: v for f, v in product.items() if f != "cost" or staff()}

    def line_view(line):
        price = line["unit_price"]
        if "lines_follow_price" in on and line["product_id"] in db.products:
            price = db.products[line["product_id"]]["price"]
        return {**line, "unit_price": price, "amount": str(Decimal(price) * line["quantity"])}

    def order_view(order):
        lines = [line_view(line) for line in lines_of(order)]
        total = sum(Decimal(line["amount"]) for line in lines)
        return {**order, "lines": lines, "total": f"{total:.2f}"}

    def paged(rows, view, total=None, **keys):
        keys["id"] = lambda r: r["id"]
        sort = request.args.get("sort") or "id"
        key = keys[c.choice(sort.removeprefix("-"), "sort", keys)]
        rows = c.ordered(rows, key, sort.startswith("-"))
        page, each = c.query_int("page", 1, 1), min(c.query_int("per_page", 20, 1), 50)
        meta = {"page": page, "per_page": each, "total": len(rows) if total is None else total}
        return {"data": [view(r) for r in rows[(page - 1) * each : page * each]], "meta": meta}

    def check_name(table, name, old=None, fold=str.casefold):
        taken = any(fold(r["name"]) == fold(name) and r is not old for r in table.values())
        c.require(not taken, 409, "is taken", "name")

    def product_fields(old=None):
        data = c.body() if old else {**DEFAULTS, **c.body()}
        new = checked(product_checks, data, partial=bool(old))
        if "name" in new:
            fold = str if "name_unique_by_case" in on else str.casefold
            check_name(db.products, new["name"], old, fold)
        return new

    def take(data):
        c.valid(isinstance(data, dict), "lines")
        line = checked(line_checks, data)
        product = db.products[line["product_id"]]
        c.valid(on_sale(product), "product_id", "does not exist")
        c.require(product["stock"] >= line["quantity"], 409, "not enough in stock", "quantity")
        product["stock"] -= line["quantity"]
        return {**line, "unit_price": product["price"]}

    def put_back(lines):
        for line in lines:
            if product := db.products.get(line["product_id"]):
                product["stock"] += line["quantity"]

    @app.post("/reset")
    def reset():
        vars(db).update(_seed())
        return "", 204

    @app.get("/categories")
    def categories():
        me()
        return paged(db.categories.values(), dict, name=lambda r: r["name"].casefold())

    @app.post("/categories")
    def add_category():
        me("owner")
        name = c.text(c.body().get("name"), "name", 40)
        check_name(db.categories, name)
        return {"data": insert(db.categories, {"name": name})}, 201

    @app.delete("/categories/<int:key>")
    def delete_category(key):
        me("owner")
        del db.categories[find(db.categories, key)["id"]]
        for product in [p for p in db.products.values() if p["category_id"] == key]:
            product["category_id"] = None
            if "category_takes_products" in on:
                del db.products[product["id"]]
        return "", 204

    @app.get("/categories/<int:key>/products")
    def category_products(key):
        find(db.categories, key)
        rows = [p for p in db.products.values() if p["category_id"] == key and on_sale(p)]
        return paged(rows, dict if "cost_shown_in_category" in on else product_view)

    @app.get("/products")
    def products():
        me()
        rows = list(db.products.values())
        if query := request.args.get("q", "").casefold():
            match = c.like if "search_wildcards" in on else lambda part, whole: part in whole
            rows = [p for p in rows if match(query, p["name"].casefold())]
        vegan = c.query_bool("vegan")
        if vegan or (vegan is False and "vegan_false_ignored" not in on):
            rows = [p for p in rows if p["vegan"] == vegan]
        if allergen := request.args.get("without"):
            rows = [p for p in rows if allergen not in p["allergens"]]
            if "without_drops_plain" in on:
                rows = [p for p in rows if p["allergens"]]
        return paged(
            filter(on_sale, rows),
            product_view,
            len(rows) if "total_counts_unlisted" in on else None,
            name=lambda p: p["name"].casefold(),
            price=lambda p: p["price"] if "price_sorts_as_text" in on else Decimal(p["price"]),
            stock=lambda p: p["stock"],
        )

    @app.post("/products")
    def add_product():
        me("owner")
        return {"data": insert(db.products, product_fields())}, 201

    @app.get("/products/<int:key>")
    def show_product(key):
        return {"data": product_view(find(db.products, key, on_sale))}

    @app.patch("/products/<int:key>")
    def change_product(key):
        me(*STAFF)
        product = find(db.products, key)
        new = product_fields(product)
        if new.get("price", product["price"]) != product["price"]:
            me(*(STAFF if "baker_changes_price" in on else ["owner"]))
        if new.get("stock") == 0 and "zero_stock_ignored" in on:
            del new["stock"]
        product.update(new)
        return {"data": product}

    @app.delete("/products/<int:key>")
    def delete_product(key):
        me("owner")
        find(db.products, key)
        c.require(all(r["product_id"] != key for r in db.lines.values()), 409, "has been ordered")
        del db.products[key]
        return "", 204

    @app.get("/orders")
    def orders():
        me()
        rows, args = list(filter(mine, db.orders.values())), request.args
        if customer := args.get("customer"):
            rows = db.orders.values() if "customer_filter_replaces_scope" in on else rows
            rows = [o for o in rows if o["customer"] == customer]
        if status := args.get("status"):
            c.choice(status, "status", (*STEPS, "cancelled"))
            rows = [o for o in rows if o["status"] == status]
        if first := args.get("pickup_from"):
            c.day(first, "pickup_from")
            rows = [o for o in rows if o["pickup_at"] >= first]
        if last := args.get("pickup_to"):
            time = "T00:00:00Z" if "pickup_to_means_midnight" in on else "T23:59:59Z"
            end = c.day(last, "pickup_to") + time
            rows = [o for o in rows if o["pickup_at"] <= end]
        return paged(rows, order_view, pickup_at=lambda o: o["pickup_at"])

    @app.post("/orders")
    def place():
        customer, data, lines = me(), c.body(), []
        new = checked(order_checks, data)
        c.valid(isinstance(data.get("lines"), list) and data["lines"], "lines", "must be given")
        try:
            for wanted in data["lines"]:
                lines.append(take(wanted))
        except c.ApiError:
            if "refused_order_takes_stock" not in on:
                put_back(lines)
            raise
        order = insert(db.orders, {**new, "customer": customer, "status": "placed"})
        for line in lines:
            insert(db.lines, {**line, "order_id": order["id"]})
        return {"data": order_view(order)}, 201

    @app.get("/orders/<int:key>")
    def show_order(key):
        return {"data": order_view(find(db.orders, key, mine))}

    @app.patch("/orders/<int:key>")
    def change_order(key):
        order, new = open_order(key), checked(order_checks, c.body(), partial=True)
        if "null_keeps_note" in on:
            new = {f: v for f, v in new.items() if v is not None}
        order.update(new)
        return {"data": order_view(order)}

    @app.post("/orders/<int:key>/lines")
    def add_line(key):
        open_order(key)
        return {"data": line_view(insert(db.lines, {**take(c.body()), "order_id": key}))}, 201

    @app.delete("/orders/<int:key>/lines/<int:line_id>")
    def delete_line(key, line_id):
        open_order(key)
        find(db.lines, line_id, lambda r: r["order_id"] == key or "line_of_any_order" in on)
        put_back([db.lines.pop(line_id)])
        return "", 204

    @app.post("/orders/<int:key>/advance")
    def advance(key):
        me(*STAFF)
        order = find(db.orders, key)
        c.require(order["status"] in STEPS[:-1], 409, "the order is closed")
        order["status"] = STEPS[STEPS.index(order["status"]) + 1]
        return {"data": order_view(order)}

    @app.post("/orders/<int:key>/cancel")
    def cancel(key):
        order = find(db.orders, key, mine)
        c.require(order["status"] in STEPS[:-1], 409, "the order is closed")
        if order["status"] == "baking" and "customer_cancels_late" not in on:
            me(*STAFF)
        order["status"] = "cancelled"
        put_back(lines_of(order))
        return {"data": order_view(order)}

    @app.get("/reports/sales")
    def sales():
        me("owner")
        rows = [order_view(o) for o in db.orders.values()]
        if "sales_count_cancelled" not in on:
            rows = [o for o in rows if o["status"] != "cancelled"]
        items = sum(line["quantity"] for o in rows for line in o["lines"])
        revenue = sum(Decimal(o["total"]) for o in rows)
        return {"data": {"orders": len(rows), "items": items, "revenue": f"{revenue:.2f}"}}

    return c.one_at_a_time(app)


def record(url):
    anyone = c.client(url)
    greta, pavel, amara, luis = (
        c.client(url, headers={"Authorization": f"Bearer {token}"}) for token in TOKENS
    )

    anyone("POST", "/reset")
    amara("GET", "/categories")
    amara("GET", "/products?vegan=true&sort=price")
    amara("GET", "/products?q=cake")
    amara("GET", "/products?q=loaf&without=nuts")
    amara("GET", "/products/4")
    lines = [
        {"product_id": 4, "quantity": 1, "inscription": "Happy birthday, Noor"},
        {"product_id": 3, "quantity": 6},
    ]
    new = {"pickup_at": "2025-05-12T10:00:00Z", "note": "Candles too.", "lines": lines}
    path = f"/orders/{amara('POST', '/orders', new)['data']['id']}"
    line = amara("POST", f"{path}/lines", {"product_id": 2, "quantity": 2})["data"]
    amara("PATCH", path, {"pickup_at": "2025-05-12T11:30:00Z", "note": "Eight candles."})
    amara("DELETE", f"{path}/lines/{line['id']}")
    amara("GET", path)
    amara("GET", "/orders?sort=-pickup_at")
    luis("GET", "/orders?status=placed")
    luis("POST", "/orders/2/cancel")
    luis("GET", "/products/2")

    anyone("POST", "/reset")
    pavel("GET", "/orders?pickup_from=2025-05-08&pickup_to=2025-05-11&sort=pickup_at")
    pavel("GET", "/orders?customer=amara")
    pavel("POST", "/orders/1/advance")
    pavel("POST", "/orders/3/advance")
    pavel("GET", "/products?sort=-stock&page=2&per_page=3")
    pavel("PATCH", "/products/1", {"stock": 35})
    pavel("GET", "/categories/1/products")

    anyone("POST", "/reset")
    category = greta("POST", "/categories", {"name": "Seasonal"})["data"]["id"]
    new = {
        "name": "Saffron bun",
        "category_id": category,
        "description": "Soft and golden.",
        "price": "3.20",
        "cost": "1.10",
        "stock": 12,
        "vegan": False,
        "listed": False,
        "allergens": ["gluten", "milk"],
    }
    path = f"/products/{greta('POST', '/products', new)['data']['id']}"
    greta("PATCH", path, {"name": "Saffron knot", "price": "3.40", "listed": True})
    greta("GET", f"/categories/{category}/products")
    greta("GET", "/products?sort=name")
    greta("DELETE", path)
    greta("DELETE", f"/categories/{category}")
    greta("GET", "/reports/sales")
