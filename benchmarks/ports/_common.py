"""What the services share: the switches, field checks, sorting, a database's lock, a client."""

import os
import re
import threading
import time
from contextlib import contextmanager
from datetime import UTC, date, datetime
from decimal import ROUND_HALF_UP, Decimal

import requests
from flask import Flask, request
from werkzeug.exceptions import HTTPException

ROUND_TRIP = 0.002
LOCK_TIMEOUT = 8


def switched_on(known):
    wanted = os.environ.get("MISTAKES", "").strip()
    if wanted == "all":
        return frozenset(known)
    names = frozenset(name.strip() for name in wanted.split(",") if name.strip())
    if unknown := names - set(known):
        raise ValueError(f"unknown mistakes: {', '.join(sorted(unknown))}")
    return names


class ApiError(Exception):
    def __init__(self, status, message, field=None):
        super().__init__(message)
        self.status, self.message, self.field = status, message, field


def require(condition, status, message, field=None):
    if not condition:
        raise ApiError(status, message, field)


def valid(condition, field, message="is invalid"):
    require(condition, 422, message, field)


def new_app(name, render_error):
    app = Flask(name)
    app.register_error_handler(ApiError, render_error)
    app.register_error_handler(HTTPException, lambda e: render_error(ApiError(e.code, e.name)))
    return app


def one_at_a_time(app):
    """Make every request a transaction of its own, however many threads the server has."""
    lock, inner = threading.Lock(), app.wsgi_app

    def serial(environ, start_response):
        with lock:
            return inner(environ, start_response)

    app.wsgi_app = serial
    return app


def body():
    data = request.get_json(silent=True)
    require(isinstance(data, dict), 400, "expected a JSON object")
    return data


def bearer():
    scheme, _, token = request.headers.get("Authorization", "").partition(" ")
    return token if scheme.lower() == "bearer" else None


def text(value, field, longest, *, blank=False, strip=True, size=len):
    valid(isinstance(value, str), field, "must be text")
    value = value.strip() if strip else value
    valid(blank or value, field, "must not be blank")
    valid(size(value) <= longest, field, "is too long")
    return value


def integer(value, field, low, high):
    valid(type(value) is int and low <= value <= high, field, f"must be from {low} to {high}")
    return value


def boolean(value, field):
    valid(isinstance(value, bool), field, "must be true or false")
    return value


def choice(value, field, choices):
    valid(isinstance(value, str) and value in choices, field, "is not one of the choices")
    return value


def email(value, field):
    value = text(value, field, 120)
    valid(re.fullmatch(r"[^@\s]+@[^@\s]+\.[^@\s]+", value), field)
    return value


def words(value, field):
    valid(isinstance(value, list) and len(value) <= 10, field, "must be a short list")
    return [text(item, field, 30) for item in value]


def day(value, field):
    valid(isinstance(value, str) and re.fullmatch(r"\d{4}-\d\d-\d\d", value), field)
    try:
        return date.fromisoformat(value).isoformat()
    except ValueError:
        raise ApiError(422, "is invalid", field) from None


def moment(value, field, *, convert=True):
    try:
        parsed = datetime.fromisoformat(value)
        valid(parsed.tzinfo, field, "needs a zone")
        parsed = parsed.astimezone(UTC) if convert else parsed
    except (TypeError, ValueError, OverflowError):
        raise ApiError(422, "is invalid", field) from None
    return parsed.replace(tzinfo=None).isoformat(timespec="seconds") + "Z"


def money(value, field, rounding=ROUND_HALF_UP):
    valid(re.fullmatch(r"[0-9]{1,7}(\.[0-9]{1,20})?", str(value)), field, "must be an amount")
    return str(Decimal(str(value)).quantize(Decimal("0.01"), rounding))


def query_int(name, default, low=0):
    raw = request.args.get(name)
    if not raw:
        return default
    valid(re.fullmatch(r"[0-9]{1,9}", raw) and int(raw) >= low, name)
    return int(raw)


def query_bool(name):
    raw = request.args.get(name)
    return choice(raw, name, ("true", "false")) == "true" if raw else None


def ordered(rows, key, descending, *, nulls_high=False):
    """Sort by `key`. Ties keep the order that they came in, in either direction."""

    def rank(row):
        value = key(row)
        return (value is None) == nulls_high, 0 if value is None else value

    return sorted(rows, key=rank, reverse=descending)


def like(needle, haystack):
    """SQL's `haystack LIKE '%needle%'` with nothing escaped."""
    at = 0
    for part in needle.split("%"):
        found = re.compile(re.escape(part).replace("_", "."), re.S).search(haystack, at)
        if not found:
            return False
        at = found.end()
    return True


class Database:
    """Serializable transactions by one lock. A race is a round trip made outside of it."""

    def __init__(self, mistakes):
        self.mistakes = mistakes
        self.lock = threading.Lock()

    def round_trip(self, race=None):
        """Wait for the database within a transaction, which ends here if `race` is on."""
        if race not in self.mistakes:
            time.sleep(ROUND_TRIP)
            return
        self.lock.release()
        time.sleep(ROUND_TRIP)
        self.lock.acquire()


@contextmanager
def row_lock(lock):
    require(lock.acquire(timeout=LOCK_TIMEOUT), 500, "lock wait timeout")
    try:
        time.sleep(ROUND_TRIP)
        yield
    finally:
        lock.release()


def client(url, **credentials):
    """A function that sends one request, insists on success and gives the answer's JSON."""

    def call(method, path, json=None):
        answer = requests.request(
            method, url.rstrip("/") + path, json=json, timeout=30, **credentials
        )
        answer.raise_for_status()
        return answer.json() if answer.content else None

    return call
