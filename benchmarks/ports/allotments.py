"""An allotment society: fixed tokens, page/per_page, `sort=-x`, data and meta, PATCH, integer ids.

Kinds taken from public reports: a child that is not checked against its parent, null and zero
values that an update skips, and rows lost by sorting on a column that can be NULL. The rest are
common experience.
"""

from decimal import Decimal
from types import SimpleNamespace

from flask import request

from . import _common as c

MISTAKES = {
    "harvest_parent_unchecked": "Another's harvest can be deleted by way of one's own plot.",
    "warden_lets_anywhere": "A warden can let a plot on a site that is not theirs.",
    "tenant_sets_rent": "A tenant's PATCH can change the rent.",
    "list_shows_warden_note": "The list of plots shows the warden's note to everybody.",
    "search_wildcards": "% and _ in a search are wildcards.",
    "vacant_false_ignored": "vacant=false is taken for no filter.",
    "sort_drops_nulls": "Sorting by tenant joins the users and loses the vacant plots.",
    "last_page_uncounted": "The number of pages is rounded down.",
    "rent_sorts_as_text": "Rents sort as text, so 100.00 comes before 20.00.",
    "until_stops_at_midnight": "picked_until leaves out all of its day but the first moment.",
    "summary_rent_fans_out": "A join counts a plot's rent once for each of its harvests.",
    "crop_filter_case_sensitive": "The crop filter must match in case.",
    "null_does_not_clear": "null in a plot's PATCH leaves the old value.",
    "false_not_saved": "false in a PATCH is skipped as a zero value.",
    "label_unique_across_sites": "A plot's label must be unique among all sites, not in its own.",
    "length_in_bytes": "The length of a nickname is counted in UTF-8 bytes.",
    "zone_dropped": "The offset of picked_at is cut off, not converted to UTC.",
    "blank_crop_accepted": "A crop of nothing but spaces is accepted.",
    "letting_keeps_application": "A new tenant stays on the site's waiting list.",
    "site_delete_orphans_plots": "Deleting a site leaves its plots behind.",
}

USERS = {"greta": "secretary", "wilf": "warden", "tamsin": "member", "noor": "member"}
SOILS = ("clay", "loam", "sand")
PLOT_DEFAULTS = {"nickname": None, "soil": None, "has_shed": False, "warden_note": None}
TENANT_FIELDS = ("nickname", "soil", "has_shed")


def _table(columns, rows, **rest):
    return {
        n: {"id": n, **rest, **dict(zip(columns.split(), row, strict=True))}
        for n, row in enumerate(rows, 1)
    }


def _seed():
    sites = [("Mill Lane", "wilf", True), ("Railway Bank", "greta", True)]
    plots = [
        (1, "A1", 125, "42.00", "loam", True, "Bean Corner", "tamsin", "2021-03-01"),
        (1, "A2", 250, "78.50", "clay", False, "The Orchard", "noor", "2023-10-01"),
        (1, "A3", 60, "24.00", "loam", False, None, None, None),
        (2, "R1", 180, "55.00", "sand", True, "Signal Corner", "tamsin", "2022-04-15"),
        (2, "R2", 90, "31.25", None, False, None, None, None),
        (2, "R3", 200, "64.00", "clay", True, None, None, None),
    ]
    harvests = [
        (1, "runner beans", 1800, "2024-08-03T09:30:00Z"),
        (2, "apples", 12500, "2024-09-21T14:00:00Z"),
        (4, "potatoes", 9000, "2024-07-12T17:45:00Z"),
        (4, "onions", 3200, "2024-08-18T10:15:00Z"),
    ]
    columns = "site_id label area_m2 rent soil has_shed nickname tenant let_since"
    return {
        "sites": _table("name warden accepting", sites),
        "plots": _table(columns, plots, warden_note=None),
        "harvests": _table("plot_id crop grams picked_at", harvests),
        "applications": _table("site_id member message", [(2, "noor", "Near the gate, please.")]),
        "serial": 20,
    }


def _error(e):
    return {"error": {"status": e.status, "message": e.message, "field": e.field}}, e.status


def create_app():
    on = c.switched_on(MISTAKES)
    db = SimpleNamespace(**_seed())
    app = c.new_app(__name__, _error)
    size = (lambda s: len(s.encode(errors="replace"))) if "length_in_bytes" in on else len
    site_checks = {
        "name": lambda v, f: c.text(v, f, 60),
        "warden": lambda v, f: c.choice(v, f, ("greta", "wilf")),
        "accepting": c.boolean,
    }
    plot_checks = {
        "label": lambda v, f: c.text(v, f, 10).upper(),
        "area_m2": lambda v, f: c.integer(v, f, 1, 2000),
        "rent": c.money,
        "nickname": lambda v, f: c.text(v, f, 30, size=size),
        "soil": lambda v, f: c.choice(v, f, SOILS),
        "has_shed": c.boolean,
        "warden_note": lambda v, f: c.text(v, f, 500, blank=True),
    }

    def me():
        user = {f"{name}-token": name for name in USERS}.get(c.bearer())
        c.require(user, 401, "A valid token is needed")
        return user

    def secretary():
        c.require(USERS[me()] == "secretary", 403, "Only the secretary may do this")

    def manages(site_id):
        return USERS[me()] == "secretary" or db.sites.get(site_id, {}).get("warden") == me()

    def manager(site_id):
        c.require(manages(site_id), 403, "You do not manage this site")

    def find(table, key):
        me()
        c.require(key in table, 404, "No such record")
        return table[key]

    def worked(key):
        plot = find(db.plots, key)
        c.require(plot["tenant"] == me() or manages(plot["site_id"]), 403, "Not your plot")
        return plot

    def where(table, **wanted):
        return [r for r in table.values() if all(r[k] == v for k, v in wanted.items())]

    def insert(table, row):
        db.serial += 1
        table[db.serial] = {**row, "id": db.serial}
        return table[db.serial]

    def remove(table, **wanted):
        for row in where(table, **wanted):
            del table[row["id"]]

    def fields(checks, defaults, *, partial=False):
        data, new = c.body(), {}
        for name, check in checks.items():
            if name not in data and (partial or name in defaults):
                continue
            if data.get(name) is None and defaults.get(name, ...) is None:
                if "null_does_not_clear" not in on:
                    new[name] = None
            elif not (partial and data[name] is False and "false_not_saved" in on):
                new[name] = check(data.get(name), name)
        return new if partial else {**defaults, **new}

    def check_name(name, own=None):
        others = [s["name"].casefold() for s in db.sites.values() if s is not own]
        c.require(name.casefold() not in others, 409, "is taken", "name")

    def check_label(site_id, label, own=None):
        scope = {} if "label_unique_across_sites" in on else {"site_id": site_id}
        same = where(db.plots, label=label, **scope)
        c.require(all(p is own for p in same), 409, "is taken", "label")

    def shown(plot, *, listed=False):
        private = manages(plot["site_id"]) or (listed and "list_shows_warden_note" in on)
        return plot if private else {**plot, "warden_note": None}

    def sort(rows, keys, default):
        wanted = request.args.get("sort") or default
        key = keys[c.choice(wanted.removeprefix("-"), "sort", keys)]
        return c.ordered(rows, key, wanted.startswith("-"), nulls_high=True)

    def paged(rows):
        page, each = c.query_int("page", 1, 1), min(c.query_int("per_page", 20, 1), 50)
        pages = len(rows) // each if "last_page_uncounted" in on else -(-len(rows) // each)
        meta = {"page": page, "per_page": each, "total": len(rows), "pages": max(pages, 1)}
        return {"data": rows[(page - 1) * each : page * each], "meta": meta}

    @app.post("/reset")
    def reset():
        vars(db).update(_seed())
        return "", 204

    @app.get("/sites")
    def sites():
        me()
        return paged(list(db.sites.values()))

    @app.post("/sites")
    def create_site():
        secretary()
        new = fields(site_checks, {"accepting": True})
        check_name(new["name"])
        return {"data": insert(db.sites, new)}, 201

    @app.patch("/sites/<int:key>")
    def update_site(key):
        secretary()
        site, new = find(db.sites, key), fields(site_checks, {}, partial=True)
        check_name(new.get("name", site["name"]), site)
        site.update(new)
        return {"data": site}

    @app.delete("/sites/<int:key>")
    def delete_site(key):
        secretary()
        find(db.sites, key)
        plots = where(db.plots, site_id=key)
        c.require(not any(p["tenant"] for p in plots), 409, "The site has tenants")
        if "site_delete_orphans_plots" not in on:
            for plot in plots:
                remove(db.harvests, plot_id=plot["id"])
            remove(db.plots, site_id=key)
        remove(db.applications, site_id=key)
        del db.sites[key]
        return "", 204

    @app.get("/sites/<int:key>/summary")
    def summary(key):
        find(db.sites, key)
        plots, rent, grams = where(db.plots, site_id=key), Decimal("0.00"), 0
        for plot in plots:
            picked = where(db.harvests, plot_id=plot["id"])
            times = max(len(picked), 1) if "summary_rent_fans_out" in on else 1
            rent += Decimal(plot["rent"]) * times if plot["tenant"] else 0
            grams += sum(h["grams"] for h in picked)
        counts = {"plots": len(plots), "vacant": sum(not p["tenant"] for p in plots)}
        counts["waiting"] = len(where(db.applications, site_id=key))
        return {"data": {**counts, "rent_due": str(rent), "harvest_grams": grams}}

    @app.get("/sites/<int:key>/applications")
    def applications(key):
        find(db.sites, key)
        own = {} if manages(key) else {"member": me()}
        return paged(where(db.applications, site_id=key, **own))

    @app.post("/sites/<int:key>/applications")
    def apply(key):
        site = find(db.sites, key)
        new = fields({"message": lambda v, f: c.text(v, f, 200, blank=True)}, {"message": None})
        c.require(site["accepting"], 409, "The waiting list is closed")
        c.require(not where(db.applications, site_id=key, member=me()), 409, "Already waiting")
        return {"data": insert(db.applications, {**new, "site_id": key, "member": me()})}, 201

    @app.post("/sites/<int:key>/plots")
    def create_plot(key):
        find(db.sites, key)
        manager(key)
        new = fields(plot_checks, PLOT_DEFAULTS)
        check_label(key, new["label"])
        new.update(site_id=key, tenant=None, let_since=None)
        return {"data": insert(db.plots, new)}, 201

    @app.get("/plots")
    def plots():
        me()
        rows, args = list(db.plots.values()), request.args
        if (site_id := c.query_int("site_id", None)) is not None:
            rows = [p for p in rows if p["site_id"] == site_id]
        if soil := args.get("soil"):
            c.choice(soil, "soil", SOILS)
            rows = [p for p in rows if p["soil"] == soil]
        vacant = c.query_bool("vacant")
        if vacant or (vacant is False and "vacant_false_ignored" not in on):
            rows = [p for p in rows if (p["tenant"] is None) == vacant]
        if least := c.query_int("min_area", None):
            rows = [p for p in rows if p["area_m2"] >= least]
        if query := args.get("q", "").casefold():
            match = c.like if "search_wildcards" in on else lambda part, whole: part in whole
            columns = ("label", "nickname")
            rows = [p for p in rows if any(match(query, (p[k] or "").casefold()) for k in columns)]
        if args.get("sort") in ("tenant", "-tenant") and "sort_drops_nulls" in on:
            rows = [p for p in rows if p["tenant"]]
        keys = {
            "label": lambda p: p["label"],
            "area_m2": lambda p: p["area_m2"],
            "rent": lambda p: p["rent"] if "rent_sorts_as_text" in on else Decimal(p["rent"]),
            "tenant": lambda p: p["tenant"],
        }
        return paged([shown(p, listed=True) for p in sort(rows, keys, "label")])

    @app.get("/plots/<int:key>")
    def show_plot(key):
        return {"data": shown(find(db.plots, key))}

    @app.patch("/plots/<int:key>")
    def update_plot(key):
        plot, checks = worked(key), plot_checks
        if not manages(plot["site_id"]):
            allowed = (*TENANT_FIELDS, "rent") if "tenant_sets_rent" in on else TENANT_FIELDS
            checks = {name: plot_checks[name] for name in allowed}
        new = fields(checks, PLOT_DEFAULTS, partial=True)
        if "label" in new:
            check_label(plot["site_id"], new["label"], plot)
        plot.update(new)
        return {"data": shown(plot)}

    @app.post("/plots/<int:key>/let")
    def let(key):
        plot = find(db.plots, key)
        if not (USERS[me()] == "warden" and "warden_lets_anywhere" in on):
            manager(plot["site_id"])
        new = fields({"tenant": lambda v, f: c.choice(v, f, USERS), "let_since": c.day}, {})
        c.require(plot["tenant"] is None, 409, "The plot is let already")
        plot.update(new)
        if "letting_keeps_application" not in on:
            remove(db.applications, site_id=plot["site_id"], member=plot["tenant"])
        return {"data": shown(plot)}

    @app.post("/plots/<int:key>/release")
    def release(key):
        plot = worked(key)
        c.require(plot["tenant"], 409, "The plot is vacant")
        plot.update(tenant=None, let_since=None, nickname=None)
        return {"data": shown(plot)}

    @app.get("/plots/<int:key>/harvests")
    def harvests(key):
        worked(key)
        rows, args = where(db.harvests, plot_id=key), request.args
        if crop := args.get("crop"):
            fold = str if "crop_filter_case_sensitive" in on else str.casefold
            rows = [h for h in rows if fold(h["crop"]) == fold(crop)]
        if since := args.get("picked_from"):
            c.day(since, "picked_from")
            rows = [h for h in rows if h["picked_at"] >= since]
        if until := args.get("picked_until"):
            clock = "T00:00:00Z" if "until_stops_at_midnight" in on else "T23:59:59Z"
            last = c.day(until, "picked_until") + clock
            rows = [h for h in rows if h["picked_at"] <= last]
        keys = {"picked_at": lambda h: h["picked_at"], "grams": lambda h: h["grams"]}
        return paged(sort(rows, keys, "-picked_at"))

    @app.post("/plots/<int:key>/harvests")
    def create_harvest(key):
        worked(key)
        checks = {
            "crop": lambda v, f: c.text(v, f, 40, blank=bool(v) and "blank_crop_accepted" in on),
            "grams": lambda v, f: c.integer(v, f, 1, 500_000),
            "picked_at": lambda v, f: c.moment(v, f, convert="zone_dropped" not in on),
        }
        return {"data": insert(db.harvests, {**fields(checks, {}), "plot_id": key})}, 201

    @app.delete("/plots/<int:key>/harvests/<int:harvest_id>")
    def delete_harvest(key, harvest_id):
        worked(key)
        belongs = find(db.harvests, harvest_id)["plot_id"] == key
        c.require(belongs or "harvest_parent_unchecked" in on, 404, "No such record")
        del db.harvests[harvest_id]
        return "", 204

    return c.one_at_a_time(app)


def record(url):
    anyone = c.client(url)
    greta, wilf, tamsin, noor = (
        c.client(url, headers={"Authorization": f"Bearer {name}-token"}) for name in USERS
    )

    anyone("POST", "/reset")
    noor("GET", "/sites")
    noor("GET", "/plots?page=2&per_page=3")
    noor("GET", "/plots?vacant=true&sort=rent")
    noor("GET", "/plots?site_id=2&min_area=100&sort=-area_m2")
    noor("GET", "/plots?soil=loam&sort=label")
    noor("GET", "/plots?q=corner&sort=tenant")
    noor("GET", "/plots/2/harvests")
    noor("POST", "/sites/1/applications", {"message": "A second plot for fruit."})
    noor("GET", "/sites/1/applications")

    anyone("POST", "/reset")
    tamsin("GET", "/plots/1")
    tamsin("PATCH", "/plots/1", {"nickname": "Bean Row", "soil": "clay", "has_shed": True})
    picked = {"crop": "leeks", "grams": 950, "picked_at": "2024-10-05T11:20:00Z"}
    harvest = tamsin("POST", "/plots/1/harvests", picked)["data"]
    tamsin("GET", "/plots/1/harvests?crop=leeks&sort=-grams")
    tamsin("GET", "/plots/4/harvests?picked_from=2024-07-01&picked_until=2024-08-31&sort=picked_at")
    tamsin("DELETE", f"/plots/1/harvests/{harvest['id']}")
    tamsin("POST", "/plots/4/release")

    anyone("POST", "/reset")
    new = {
        "label": "A4",
        "area_m2": 140,
        "rent": "46.00",
        "nickname": "Pond End",
        "soil": "sand",
        "has_shed": False,
        "warden_note": "The fence needs mending.",
    }
    path = f"/plots/{wilf('POST', '/sites/1/plots', new)['data']['id']}"
    wilf("PATCH", path, {"rent": "48.00", "warden_note": "Fence mended."})
    wilf("POST", f"{path}/let", {"tenant": "tamsin", "let_since": "2024-11-01"})
    wilf("GET", "/plots?site_id=1")
    wilf("GET", "/sites/1/summary")
    tamsin("GET", path)

    anyone("POST", "/reset")
    site = greta("POST", "/sites", {"name": "Church Field", "warden": "wilf", "accepting": False})
    path = f"/sites/{site['data']['id']}"
    greta("PATCH", path, {"name": "Church Meadow", "accepting": True})
    greta("GET", "/sites/2/applications")
    greta("DELETE", path)
    greta("GET", "/sites")
