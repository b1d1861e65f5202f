"""A wiki with ten races: pages, revisions, labels, comments and edit locks, behind bearer tokens.

Kinds taken from public reports: an edit that silently overwrites another
(softwerkskammer/Agora 363, jgm/gitit 9), an addition to a list that is lost (huridocs/uwazi 2123)
and a shared cache used without a lock (BaseXdb/basex 2593). The rest are common experience.
"""

import threading
import time
from types import SimpleNamespace

from flask import request

from . import _common as c

MISTAKES = {
    "version_check_twice": "Two edits of one version both pass the check.",
    "slug_twice": "Two pages with one slug are both created, and one replaces the other.",
    "label_lost": "Adding a label writes back a list that has changed since it was read.",
    "comment_id_twice": "Two comments are given the same id.",
    "edit_lock_twice": "Two users both get a page's edit lock.",
    "shared_preview_buffer": "A preview is built in a buffer that all requests share.",
    "torn_export": "An export has the page from before an edit and the history from after.",
    "stale_cache_fill": "A slow render fills the cache after an edit has emptied it.",
    "link_deadlock": "Linking two pages from both ends locks them in opposite orders.",
    "comment_on_deleted_500": "A comment on a page that is being deleted gives 500.",
}

TOKENS = {"token-mia": "mia", "token-noah": "noah"}


def _page(slug, title, content, author):
    return {
        "slug": slug,
        "title": title,
        "content": content,
        "version": 1,
        "labels": [],
        "related": [],
        "locked_by": None,
        "revisions": [{"version": 1, "author": author, "content": content}],
        "comments": [],
    }


def _seed():
    pages = [
        _page("home", "Home", "Welcome to the wiki.", "mia"),
        _page("setup", "Setup", "Install the tools.", "noah"),
        _page("faq", "Questions", "Ask in the chat.", "mia"),
    ]
    return {"pages": {page["slug"]: page for page in pages}, "cache": {}, "last_comment": 0}


def _shown(page):
    return {name: value for name, value in page.items() if name not in ("revisions", "comments")}


def create_app():
    on = c.switched_on(MISTAKES)
    db, state = c.Database(on), SimpleNamespace(**_seed())
    shared_buffer, page_locks = [], {}
    app = c.new_app(__name__, lambda e: ({"message": e.message, "field": e.field}, e.status))

    def me():
        c.require(c.bearer() in TOKENS, 401, "a valid token is required")
        return TOKENS[c.bearer()]

    # A list within a page is replaced, never changed, so an answer can outlive the lock.
    def find(slug):
        me()
        c.require(slug in state.pages, 404, "no such page")
        return state.pages[slug]

    def unlocked(slug):
        page = find(slug)
        c.require(page["locked_by"] in (None, me()), 409, "locked by another user")
        return page

    @app.post("/reset")
    def reset():
        with db.lock:
            vars(state).update(_seed())
        return "", 204

    @app.get("/pages")
    def pages():
        me()
        with db.lock:
            db.round_trip()
            return {"pages": [_shown(state.pages[slug]) for slug in sorted(state.pages)]}

    @app.post("/pages")
    def create():
        user, data = me(), c.body()
        slug = c.text(data.get("slug"), "slug", 60)
        c.valid(slug.replace("-", "").replace("_", "").isalnum(), "slug")
        title = c.text(data.get("title"), "title", 100)
        content = c.text(data.get("content"), "content", 5000)
        with db.lock:
            c.require(slug not in state.pages, 409, "is taken", "slug")
            db.round_trip("slug_twice")
            state.pages[slug] = _page(slug, title, content, user)
            return _shown(state.pages[slug]), 201

    @app.get("/pages/<slug>")
    def show(slug):
        with db.lock:
            db.round_trip()
            return _shown(find(slug))

    @app.put("/pages/<slug>")
    def edit(slug):
        user, data = me(), c.body()
        content = c.text(data.get("content"), "content", 5000)
        base = c.integer(data.get("version"), "version", 1, 10**9)
        with db.lock:
            page = unlocked(slug)
            c.require(page["version"] == base, 409, "the page has changed", "version")
            db.round_trip("version_check_twice")
            revision = {"version": base + 1, "author": user, "content": content}
            page.update(content=content, version=base + 1, revisions=[*page["revisions"], revision])
            state.cache.pop(slug, None)
            return _shown(page)

    @app.delete("/pages/<slug>")
    def delete(slug):
        with db.lock:
            unlocked(slug)
            db.round_trip()
            del state.pages[slug]
            state.cache.pop(slug, None)
            for page in state.pages.values():
                page["related"] = [other for other in page["related"] if other != slug]
        return "", 204

    @app.get("/pages/<slug>/rendered")
    def rendered(slug):
        with db.lock:
            page = find(slug)
            if slug not in state.cache:
                result = {"version": page["version"], "html": f"<p>{page['content']}</p>"}
                db.round_trip("stale_cache_fill")
                state.cache[slug] = result
            return state.cache[slug]

    @app.get("/pages/<slug>/export")
    def export(slug):
        with db.lock:
            page = find(slug)
            head = _shown(page)
            db.round_trip("torn_export")
            return {"page": head, "revisions": page["revisions"]}

    @app.post("/pages/<slug>/labels")
    def label(slug):
        me()
        name = c.text(c.body().get("name"), "name", 30)
        with db.lock:
            page = find(slug)
            labels = sorted({*page["labels"], name})
            db.round_trip("label_lost")
            page["labels"] = labels
            return {"labels": labels}

    @app.get("/pages/<slug>/comments")
    def comments(slug):
        with db.lock:
            db.round_trip()
            return {"comments": find(slug)["comments"]}

    @app.post("/pages/<slug>/comments")
    def comment(slug):
        user = me()
        said = c.text(c.body().get("text"), "text", 1000)
        with db.lock:
            find(slug)
            db.round_trip("comment_on_deleted_500")
            c.require(slug in state.pages, 500, "internal error")
            page = state.pages[slug]
            new = {"id": state.last_comment + 1, "author": user, "text": said}
            db.round_trip("comment_id_twice")
            state.last_comment = new["id"]
            page["comments"] = [*page["comments"], new]
            return new, 201

    @app.route("/pages/<slug>/lock", methods=["POST", "DELETE"])
    def lock(slug):
        taking = request.method == "POST"
        with db.lock:
            page = unlocked(slug)
            db.round_trip("edit_lock_twice" if taking else None)
            page["locked_by"] = me() if taking else None
            return {"locked_by": page["locked_by"]}

    @app.post("/pages/<slug>/related")
    def relate(slug):
        me()
        other = c.text(c.body().get("slug"), "slug", 60)
        c.valid(other != slug, "slug", "must be another page")
        order = (slug, other) if "link_deadlock" in on else sorted((slug, other))
        first, second = (page_locks.setdefault(name, threading.Lock()) for name in order)
        with c.row_lock(first), c.row_lock(second), db.lock:
            here, there = find(slug), find(other)
            db.round_trip()
            here["related"] = sorted({*here["related"], other})
            there["related"] = sorted({*there["related"], slug})
            return {"related": here["related"]}

    @app.post("/preview")
    def preview():
        user = me()
        content = c.text(c.body().get("content"), "content", 5000)
        buffer = shared_buffer if "shared_preview_buffer" in on else []
        buffer[:] = [f"<p>{content}</p>"]
        time.sleep(c.ROUND_TRIP)
        buffer.append(f"<footer>Draft by {user}</footer>")
        return {"html": "".join(buffer)}

    return app


def record(url):
    anyone = c.client(url)
    mia, noah = (c.client(url, headers={"Authorization": f"Bearer {t}"}) for t in TOKENS)

    anyone("POST", "/reset")
    mia("POST", "/preview", {"content": "We release on Tuesdays."})
    mia("POST", "/pages", {"slug": "releases", "title": "Releases", "content": "On Tuesdays."})
    page = noah("GET", "/pages/releases")
    noah("POST", "/preview", {"content": "On Wednesdays."})
    noah("PUT", "/pages/releases", {"content": "On Wednesdays.", "version": page["version"]})
    mia("GET", "/pages/releases/rendered")
    mia("GET", "/pages/releases/export")
    mia("GET", "/pages")

    anyone("POST", "/reset")
    mia("POST", "/pages/home/lock")
    page = mia("GET", "/pages/home")
    mia("PUT", "/pages/home", {"content": "Start with the setup.", "version": page["version"]})
    mia("DELETE", "/pages/home/lock")
    mia("POST", "/pages/setup/labels", {"name": "onboarding"})
    noah("POST", "/pages/setup/labels", {"name": "tools"})
    mia("POST", "/pages/home/related", {"slug": "setup"})
    noah("POST", "/pages/setup/related", {"slug": "faq"})
    noah("GET", "/pages/setup")
    noah("GET", "/pages/home/rendered")

    anyone("POST", "/reset")
    noah("POST", "/pages/faq/comments", {"text": "Is this still needed?"})
    mia("POST", "/pages/faq/comments", {"text": "No, I will remove it."})
    noah("GET", "/pages/faq/comments")
    mia("DELETE", "/pages/faq")
    noah("GET", "/pages")
