"""A recipe site: POST /login, limit/offset, `sort=x&order=desc`, bare arrays, PUT, opaque ids.

Kinds taken from public reports: logins and collation after a move from MySQL to
PostgreSQL (fiedl/wingolfsplattform 124), an empty list that does not clear a column
(goware/pgkit 50), NULL against the empty string (roundcube/roundcubemail 7767) and a role check
left out (hotosm/tasking-manager 6459). The rest are common experience.
"""

import hashlib
from decimal import ROUND_HALF_EVEN, ROUND_HALF_UP, Decimal
from types import SimpleNamespace

from flask import request

from . import _common as c

MISTAKES = {
    "draft_readable_anonymously": "The check on a draft is skipped when nobody is logged in.",
    "put_takes_ownership": "The admin's PUT makes the admin the recipe's author.",
    "any_user_deletes_review": "Anyone logged in can delete another's review.",
    "logout_keeps_token": "A token still works after logging out.",
    "own_recipe_reviewable": "An author can review their own recipe.",
    "search_or_escapes_filters": "An OR without brackets lets a match in the notes skip filters.",
    "tag_matches_substring": "The tag filter matches part of a tag.",
    "max_minutes_exclusive": "max_minutes leaves out the bound itself.",
    "title_sorts_by_bytes": "Capital letters sort before all small ones.",
    "ties_reversed": "A descending sort reverses ties as well.",
    "offset_snaps_to_page": "The offset is rounded down to a multiple of the limit.",
    "empty_list_is_null": "A recipe without reviews gives null, not an empty list.",
    "login_case_sensitive": "The e-mail address of a login must match in case.",
    "put_keeps_absent": "PUT keeps optional fields that were left out.",
    "empty_tags_ignored": "An empty list of tags in a PUT leaves the old tags.",
    "empty_notes_become_null": "Empty notes are stored as null.",
    "slug_unchecked_on_put": "PUT with a slug that is taken gives 500, not 409.",
    "tags_not_deduplicated": "A repeated tag is kept twice.",
    "serving_cost_half_even": "The cost of a serving rounds halves to even.",
    "delete_blocked_by_reviews": "Deleting a recipe with reviews fails on a foreign key.",
}

USERS = {"ines@example.com": "ines", "omar@example.com": "omar", "admin@example.com": "admin"}
COURSES = ("starter", "main", "dessert")
OPTIONAL = {
    "notes": None,
    "minutes": None,
    "cost": "0.00",
    "published": True,
    "first_cooked": None,
    "featured_until": None,
    "source_email": None,
    "tags": [],
}


def _id(kind, number):
    return f"{kind}_{hashlib.sha256(f'{kind}{number}'.encode()).hexdigest()[:12]}"


def _seed():
    columns = ("author", "title", "course", "servings", "minutes", "cost", "tags", "notes")
    rows = [
        ("ines", "Tomato soup", "starter", 4, 30, "6.00", ["vegan", "soup"], "Good with bread."),
        ("ines", "Lemon tart", "dessert", 8, 75, "9.60", ["baking"], None),
        ("omar", "Lentil stew", "main", 4, 45, "7.20", ["vegan"], "Add lemon at the end."),
        ("omar", "Garlic bread", "starter", 2, 15, "3.00", ["baking", "quick"], None),
        ("omar", "Roast chicken", "main", 5, None, "14.00", [], "Rest it before carving."),
        ("ines", "Plum crumble", "dessert", 6, 50, "5.40", ["baking"], None),
    ]
    recipes = {}
    for n, row in enumerate(rows, 1):
        recipe = {**OPTIONAL, **dict(zip(columns, row, strict=True)), "id": _id("rcp", n)}
        recipe.update(slug=recipe["title"].lower().replace(" ", "-"), published=n != 6)
        recipes[recipe["id"]] = recipe
    reviews = {
        _id("rev", n): {
            "id": _id("rev", n),
            "recipe": _id("rcp", recipe),
            "author": author,
            "stars": stars,
            "text": said,
        }
        for n, (recipe, author, stars, said) in enumerate(
            [(1, "omar", 5, "Very good."), (3, "ines", 4, None)], 1
        )
    }
    return {"recipes": recipes, "reviews": reviews, "tokens": {}, "serial": 10}


def create_app():
    on = c.switched_on(MISTAKES)
    db = SimpleNamespace(**_seed())
    app = c.new_app(__name__, lambda e: ({"detail": e.message, "field": e.field}, e.status))
    checks = {
        "title": lambda v, f: c.text(v, f, 100),
        "slug": lambda v, f: c.text(v, f, 60).lower(),
        "course": lambda v, f: c.choice(v, f, COURSES),
        "servings": lambda v, f: c.integer(v, f, 1, 100),
        "notes": lambda v, f: c.text(v, f, 2000, blank=True),
        "minutes": lambda v, f: c.integer(v, f, 0, 10_000),
        "cost": c.money,
        "published": c.boolean,
        "first_cooked": c.day,
        "featured_until": c.moment,
        "source_email": c.email,
        "tags": c.words,
    }

    def next_id(kind):
        db.serial += 1
        return _id(kind, db.serial)

    def me(needed=True):
        if not needed and "Authorization" not in request.headers:
            return None
        c.require(c.bearer() in db.tokens, 401, "Not authenticated")
        return db.tokens[c.bearer()]

    def visible(recipe, user):
        return recipe["published"] or user in (recipe["author"], "admin")

    def find(key, user):
        recipe = db.recipes.get(key)
        unchecked = user is None and "draft_readable_anonymously" in on
        c.require(recipe and (unchecked or visible(recipe, user)), 404, "Recipe not found")
        return recipe

    def owned(key):
        recipe = find(key, me())
        c.require(me() in (recipe["author"], "admin"), 403, "Not your recipe")
        return recipe

    def reviews_of(key):
        return [r for r in db.reviews.values() if r["recipe"] == key]

    def shown(recipe):
        rounding = ROUND_HALF_EVEN if "serving_cost_half_even" in on else ROUND_HALF_UP
        each = (Decimal(recipe["cost"]) / recipe["servings"]).quantize(Decimal("0.01"), rounding)
        count = len(reviews_of(recipe["id"]))
        return {**recipe, "cost_per_serving": str(each), "review_count": count}

    def fields(old=None):
        data, new = c.body(), {}
        for name, check in checks.items():
            if name not in OPTIONAL or data.get(name) is not None:
                new[name] = check(data.get(name), name)
            elif old and name not in data and "put_keeps_absent" in on:
                new[name] = old[name]
            else:
                new[name] = OPTIONAL[name]
        if old and data.get("tags") == [] and "empty_tags_ignored" in on:
            new["tags"] = old["tags"]
        if "tags_not_deduplicated" not in on:
            new["tags"] = list(dict.fromkeys(new["tags"]))
        if "empty_notes_become_null" in on:
            new["notes"] = new["notes"] or None
        if any(r["slug"] == new["slug"] and r is not old for r in db.recipes.values()):
            c.require(not (old and "slug_unchecked_on_put" in on), 500, "Internal Server Error")
            raise c.ApiError(409, "is taken", "slug")
        return new

    @app.post("/reset")
    def reset():
        vars(db).update(_seed())
        return "", 204

    @app.post("/login")
    def login():
        data = c.body()
        address = c.email(data.get("email"), "email")
        user = USERS.get(address if "login_case_sensitive" in on else address.lower())
        c.require(user and data.get("password") == f"{user}-password", 401, "Wrong credentials")
        token = next_id(f"tok_{user}")
        db.tokens[token] = user
        return {"access_token": token, "token_type": "bearer", "user": user}

    @app.post("/logout")
    def logout():
        me()
        if "logout_keeps_token" not in on:
            del db.tokens[c.bearer()]
        return "", 204

    @app.get("/recipes")
    def recipes():
        user, args = me(needed=False), request.args
        rows = everything = [r for r in db.recipes.values() if visible(r, user)]
        if course := args.get("course"):
            c.choice(course, "course", COURSES)
            rows = [r for r in rows if r["course"] == course]
        if author := args.get("author"):
            rows = [r for r in rows if r["author"] == author]
        if tag := args.get("tag"):
            column = ",".join if "tag_matches_substring" in on else list
            rows = [r for r in rows if tag in column(r["tags"])]
        if (most := c.query_int("max_minutes", None)) is not None:
            most -= "max_minutes_exclusive" in on
            rows = [r for r in rows if r["minutes"] is not None and r["minutes"] <= most]
        if query := args.get("search", "").casefold():
            by_notes = everything if "search_or_escapes_filters" in on else rows
            hits = {r["id"] for r in rows if query in r["title"].casefold()}
            hits |= {r["id"] for r in by_notes if query in (r["notes"] or "").casefold()}
            rows = [r for r in everything if r["id"] in hits]
        keys = {
            "title": lambda r: r["title"] if "title_sorts_by_bytes" in on else r["title"].lower(),
            "minutes": lambda r: r["minutes"],
            "servings": lambda r: r["servings"],
            "cost": lambda r: Decimal(r["cost"]),
        }
        key = keys[c.choice(args.get("sort") or "title", "sort", keys)]
        descending = c.choice(args.get("order") or "asc", "order", ("asc", "desc")) == "desc"
        if descending and "ties_reversed" in on:
            rows = rows[::-1]
        rows = c.ordered(rows, key, descending)
        limit, offset = min(c.query_int("limit", 25, 1), 100), c.query_int("offset", 0)
        if "offset_snaps_to_page" in on:
            offset -= offset % limit
        return [shown(r) for r in rows[offset : offset + limit]], {"X-Total-Count": len(rows)}

    @app.post("/recipes")
    def create():
        recipe = {"author": me(), **fields(), "id": next_id("rcp")}
        db.recipes[recipe["id"]] = recipe
        return shown(recipe), 201, {"Location": f"/recipes/{recipe['id']}"}

    @app.get("/recipes/<key>")
    def show(key):
        return shown(find(key, me(needed=False)))

    @app.put("/recipes/<key>")
    def replace(key):
        recipe = owned(key)
        recipe.update(fields(recipe))
        if "put_takes_ownership" in on:
            recipe["author"] = me()
        return shown(recipe)

    @app.delete("/recipes/<key>")
    def delete(key):
        owned(key)
        for review in reviews_of(key):
            c.require("delete_blocked_by_reviews" not in on, 500, "Internal Server Error")
            del db.reviews[review["id"]]
        del db.recipes[key]
        return "", 204

    @app.get("/recipes/<key>/reviews")
    def reviews(key):
        find(key, me(needed=False))
        return app.json.response(reviews_of(key) or (None if "empty_list_is_null" in on else []))

    @app.post("/recipes/<key>/reviews")
    def review(key):
        recipe, data = find(key, me()), c.body()
        allowed = recipe["author"] != me() or "own_recipe_reviewable" in on
        c.require(allowed, 403, "You cannot review your own recipe")
        stars = c.integer(data.get("stars"), "stars", 1, 5)
        said = None if data.get("text") is None else c.text(data["text"], "text", 500)
        c.require(all(r["author"] != me() for r in reviews_of(key)), 409, "Already reviewed")
        new = {"id": next_id("rev"), "recipe": key, "author": me(), "stars": stars, "text": said}
        db.reviews[new["id"]] = new
        return new, 201

    @app.delete("/recipes/<key>/reviews/<review_id>")
    def unreview(key, review_id):
        find(key, me())
        found = db.reviews.get(review_id)
        c.require(found and found["recipe"] == key, 404, "Review not found")
        allowed = me() in (found["author"], "admin") or "any_user_deletes_review" in on
        c.require(allowed, 403, "Not your review")
        del db.reviews[review_id]
        return "", 204

    return c.one_at_a_time(app)


def record(url):
    anyone = c.client(url)

    def login(name):
        credentials = {"email": f"{name}@example.com", "password": f"{name}-password"}
        token = anyone("POST", "/login", credentials)["access_token"]
        return c.client(url, headers={"Authorization": f"Bearer {token}"})

    anyone("POST", "/reset")
    anyone("GET", "/recipes?limit=2&offset=2")
    anyone("GET", "/recipes?course=main&sort=cost&order=desc")
    anyone("GET", "/recipes?tag=vegan&sort=servings&order=asc")
    anyone("GET", "/recipes?max_minutes=40&sort=minutes")
    anyone("GET", "/recipes?author=omar&sort=title")
    soup = anyone("GET", "/recipes?search=soup")[0]["id"]
    anyone("GET", f"/recipes/{soup}")
    anyone("GET", f"/recipes/{soup}/reviews")

    anyone("POST", "/reset")
    ines = login("ines")
    new = {
        "title": "Mushroom risotto",
        "slug": "mushroom-risotto",
        "course": "main",
        "servings": 4,
        "notes": "Keep the stock warm.",
        "minutes": 35,
        "cost": "8.40",
        "published": False,
        "first_cooked": "2024-03-09",
        "featured_until": "2024-06-01T18:00:00+02:00",
        "source_email": "nonna@example.com",
        "tags": ["rice", "autumn"],
    }
    path = f"/recipes/{ines('POST', '/recipes', new)['id']}"
    ines("GET", path)
    ines("PUT", path, {**new, "published": True, "minutes": 40})
    ines("GET", "/recipes?author=ines")
    omar = login("omar")
    review = omar("POST", f"{path}/reviews", {"stars": 4, "text": "Creamy and easy."})
    omar("GET", f"{path}/reviews")
    omar("DELETE", f"{path}/reviews/{review['id']}")
    ines("DELETE", path)
    ines("POST", "/logout")

    anyone("POST", "/reset")
    admin = login("admin")
    starters = admin("GET", "/recipes?course=starter")
    admin("DELETE", f"/recipes/{starters[0]['id']}")
    admin("GET", "/recipes")
