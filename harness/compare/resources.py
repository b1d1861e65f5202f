"""Guess which resource an id belongs to. A short one such as `7` means nothing without that.

A *thing* is a singular noun, taken from the field's name (`user_id`), the object around it
(`"user": {"id": …}`), the path (`/users/7`), or else the route. These tables are all the English
that the harness knows; where they fall short, a rule's `used_as` says the rest.
"""

import re
from functools import lru_cache

from harness.formats.field import Field, Kind
from harness.model.cassette import VERBS
from harness.model.http import Request
from harness.secrets.names import snake

UNKNOWN, CURSOR = "", "cursor"

_ID_WORDS = {"id", "ids", "uuid", "uuids", "key", "keys", "ref", "refs", "pk"}
_PAGING = {"cursor", "next", "after", "marker", "continuation", "since", "starting", "page_token"}
# Words that say what a route does or wrap an answer, and nothing of what it is about.
_NO_THING = {"create", "new", "add", "submit", "checkout", "graphql", "rpc", "soap", "api", "data"}
_NO_THING |= {"result", "value", "node", "edge", "object", "response", "body", "word", "location"}
_PEOPLE = {"user", "account", "member", "person", "people", "customer", "employee", "profile"}
_ROLES = {"owner", "author", "creator", "assignee", "sender", "recipient", "buyer", "seller", "by"}
_ROLES |= {"reviewer", "manager", "me", "self", "whoami", "register", "signup", "login"}
_RELATIVES = {"parent", "child", "source", "target", "from", "to", "related", "original", "other"}
_LIST = re.compile(r"[\w.,-]+")


def names_id(name: str) -> bool:
    return snake(name).rpartition("_")[2] in _ID_WORDS


def names_cursor(name: str) -> bool:
    return snake(name) in _PAGING or not _PAGING.isdisjoint(snake(name).split("_"))


@lru_cache(maxsize=4096)
def noun(name: str) -> str:
    """Return the resource that a name is about: `user` for `users`, `user_id` and `userId`."""
    words = snake(name).split("_")
    word = "_".join(words[:-1] if words[-1] in _ID_WORDS else words)
    word = re.sub(r"(?<=ss)es$|(?<=x)es$|(?<=[cs]h)es$|(?<!s)s$", "", re.sub("ies$", "y", word))
    return UNKNOWN if word in _NO_THING else word


def subject(request: Request) -> str:
    segments = request.route.partition(" ")[2].split("/")
    nouns = (noun(segment) for segment in reversed(segments) if not re.fullmatch(r"v\d+", segment))
    return next(filter(None, nouns), UNKNOWN)


def name_of(field: Field) -> str:
    """Return a field's name. The `2` of `ids=1,2` goes by `ids`."""
    listed = field.kind is Kind.TOKEN and field.parent and _LIST.fullmatch(field.text)
    return field.parent.name if listed and field.parent else field.name


def thing_of(field: Field, request: Request) -> str:
    name = name_of(field)
    if names_cursor(name) and not (field.is_segment or names_id(name)):
        return CURSOR
    if thing := noun(name):
        return thing
    for holder in field.ancestors():
        if holder.name == "items":  # a list of anything
            break
        if holder.traits.has_records and holder.name not in VERBS and noun(holder.name):
            return noun(holder.name)
    return subject(request)


def may_be(wanted: str, made: str) -> bool:
    """Tell whether a field about `wanted` may hold an id that was made for the resource `made`."""
    role, kind = wanted.rpartition("_")[2], made.rpartition("_")[2]
    if CURSOR in (wanted, made):
        return wanted == made
    if made == UNKNOWN or role in _RELATIVES or wanted in (kind, made) or role == made:
        return True
    return (role in _ROLES and kind in _PEOPLE | _ROLES) or (kind in _ROLES and role in _PEOPLE)
