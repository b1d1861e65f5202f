"""A service in which something steady lies inside what varies, with a fault for each."""

import itertools
import json
import random
import secrets
import time
import uuid

from tests.support.project import JSON
from tests.support.wire import reply, target_of

EXPOSED = ["Alert", "Backoff", "ETag", "Next-Page", "Retry-After", "Warning"]


def service(fault="", tosses=("000", "100", "001", "101")):
    """Return its `respond`. `tosses` say, in turn, which of two values each `seq` takes."""
    state, turns, constant = {}, itertools.cycle(tosses), str(uuid.uuid4())
    note_ids = itertools.count(random.randrange(10, 90))

    def wrong(name, right, instead):
        return instead if name == fault else right

    def now():
        return time.gmtime(time.time() - wrong("day", 0, 86_400))

    def login():
        state["since"] = time.time()
        return {"key": wrong("one key", str(uuid.uuid4()), constant)}

    def token():
        left = 2_764_800 - int(time.time() - state["since"])
        return {"creation_ttl": 2_764_800, "ttl": wrong("ttl", left, 27_648)}

    def tasks():
        items = [{"name": name, "rank": at // 4} for at, name in enumerate("abcdefghijkl")]
        random.shuffle(items)
        return sorted(items, key=lambda item: wrong("sort", 1, -1) * item["rank"])

    def changes():
        pairs = zip(wrong("item", "abc", "abx"), next(turns), strict=True)
        return [{"id": x, "seq": str(uuid.uuid5(uuid.NAMESPACE_URL, x + n))} for x, n in pairs]

    def page():
        comment = f"<!-- At {time.strftime('%Y%m%d%H%M%S', now())}, {random.random():.4f}s -->"
        return {"text": f"<div><p>{wrong('text', 'tea', 'jam')}</p>{comment}</div>"}

    def create():
        state["note"] = next(note_ids)
        return {"id": state["note"], "url": f"/notes/{state['note']}.json"}

    routes = {
        "/login": login,
        "/stats": lambda: {"secondsActive": int(time.time() - state["since"])},
        "/token": token,
        "/tasks": tasks,
        "/changes": changes,
        "/page": page,
        "/notes": create,
        "/package": lambda: {"rev": f"{wrong('revision', 3, 2)}-{secrets.token_hex(8)}"},
        "/room": lambda: {"degrees": round(random.uniform(20, 21), 3) * wrong("degrees", 1, 2)},
    }

    def respond(request):
        target = target_of(request)
        if target.startswith("/notes/"):
            is_there = target in (
                f"/notes/{state.get('note')}.json",
                "/notes/7.xml",
                "/notes/8.xml",
            )
            at = time.strftime("%Y-%m-%dT%H:%M:%SZ", now())
            return reply(json.dumps({"read": at}).encode(), 200 if is_there else 404, JSON)
        names = random.sample(EXPOSED, len(EXPOSED))[: wrong("header", 6, 5)]
        exposed = [("Access-Control-Expose-Headers", ", ".join(names))] * (target == "/room")
        return reply(json.dumps(routes[target]()).encode(), headers=[*JSON, *exposed])

    return respond
