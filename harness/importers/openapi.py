"""Read an OpenAPI document's operations, and let Schemathesis make up requests for them.

Nothing in the document is fetched or followed: its `servers`, and any `$ref` that leaves it, are
cut out.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from harness.model.errors import InputError
from harness.model.http import Request, to_wire, without
from harness.storage.cassettes import parse
from harness.storage.files import display, read_utf8, state_folder
from harness.storage.message_parts import read_body, split_uri

_SAMPLES = 25  # for each operation
_CUT_OUT = ("servers", "host", "basePath", "schemes")
_OF_THE_CLIENT = ("user-agent", "x-schemathesis-testcaseid", "connection", "accept-encoding")
_OUTSIDE = "x-reference-not-followed"
_COMBINED = ("allOf", "anyOf", "oneOf")
Parameter = tuple[str, str]  # "query" or "body"; and its name


@dataclass(frozen=True)
class Operation:
    method: str
    path: str  # with {braces}
    parameters: frozenset[Parameter]
    source: Any  # None if the operation cannot be read at all
    unread: tuple[str, ...] = ()  # what cannot be read of it

    def prefix_in(self, request: Request) -> str | None:
        """Return what precedes this operation's path in the request, if it is a call of it."""
        pattern = "[^/]+".join(map(re.escape, re.split(r"\{[^}]*\}", to_wire(self.path))))
        found = request.method == self.method and re.fullmatch(f"(.*){pattern}", request.path)
        return found[1] if found else None


def _local(value: Any) -> Any:
    if isinstance(value, list):
        return [_local(item) for item in value]
    if not isinstance(value, dict):
        return value
    if isinstance(value.get("$ref"), str) and not value["$ref"].startswith("#"):
        return {_OUTSIDE: value["$ref"].rpartition("@")[2].partition("?")[0]}  # no credentials
    # An `$id` would make a local reference relative to some address.
    return {str(k): _local(v) for k, v in value.items() if not (k == "$id" and isinstance(v, str))}


def load(path: Path) -> list[Operation]:
    try:
        import schemathesis
        from schemathesis.core.deserialization import deserialize_yaml
    except ImportError:
        raise InputError(
            "reading OpenAPI needs the extra `openapi`. Install pytest-oracle[openapi]."
        ) from None
    data, name = read_utf8(path), display(path)
    document = parse(data, name)  # it holds the file to our limits, but reads no types
    if not (isinstance(document, dict) and document.keys() & {"openapi", "swagger"}):
        raise InputError(f"{name}: not an OpenAPI document (it has no `openapi`). Check the path.")
    document = document if data.lstrip().startswith(b"{") else deserialize_yaml(data)
    document = {key: value for key, value in _local(document).items() if key not in _CUT_OUT}
    config = schemathesis.Config()
    config.projects.default.generation.update(
        codec="ascii", allow_x00=False, with_security_parameters=False
    )
    try:
        found = schemathesis.openapi.from_dict(document, config=config).get_all_operations()
        operations = [_operation(each, document) for each in found]
    except Exception as error:
        raise InputError(f"{name}: {str(error).splitlines()[0][:200]}. Mend it.") from None
    if not any(each.source for each in operations):
        raise InputError(f"{name}: it has no operation that can be read. Check its `paths`.")
    return operations


def _operation(result: Any, document: dict[str, Any]) -> Operation:
    if not hasattr(result, "ok"):
        error = result.err()
        why = str(error).strip().partition("\n")[0][:200] or "its definition"
        return Operation((error.method or "*").upper(), error.path or "", frozenset(), None, (why,))
    source = result.ok()
    parameters = {("query", each.name) for each in source.query}
    for body in source.body:
        is_read = "json" in body.media_type or "urlencoded" in body.media_type
        whole = body.definition.get("schema")
        if is_read and isinstance(whole, dict):
            # Schemathesis may have copied what the schema refers to into the schema itself.
            parameters |= {("body", name) for name in _properties(whole, whole | document, set())}
    definition, shared = source.definition.raw, document["paths"][source.path].get("parameters")
    request = [shared, definition.get("parameters"), definition.get("requestBody")]
    broken = dict.fromkeys(_broken_references(request, document, set()))
    unread = tuple(f"the reference {each}" for each in broken)
    return Operation(source.method.upper(), source.path, frozenset(parameters), source, unread)


def _properties(schema: Any, document: dict[str, Any], seen: set[str]) -> Iterator[str]:
    """Yield the names of a schema's fields, and of all the schemas that it is combined from."""
    if not isinstance(schema, dict):
        return
    yield from schema.get("properties", ())
    for part in (part for key in _COMBINED for part in schema.get(key, ())):
        yield from _properties(part, document, seen)
    if isinstance(reference := schema.get("$ref"), str) and reference not in seen:
        seen.add(reference)
        yield from _properties(_referred(reference, document), document, seen)


def _broken_references(value: Any, document: dict[str, Any], seen: set[str]) -> Iterator[str]:
    """Yield each reference beneath a value that leads nowhere, or to another document."""
    if isinstance(value, dict):
        yield from [value[_OUTSIDE]] if _OUTSIDE in value else ()
        if isinstance(reference := value.get("$ref"), str) and reference not in seen:
            seen.add(reference)
            target = _referred(reference, document)
            yield from [reference] if target is None else _broken_references(target, document, seen)
        value = list(value.values())
    for item in value if isinstance(value, list) else ():
        yield from _broken_references(item, document, seen)


def _referred(reference: str, document: Any) -> Any:
    """Follow a JSON pointer; None if it leads nowhere."""
    try:
        for step in unquote(reference).split("/")[1:]:
            key = step.replace("~1", "/").replace("~0", "~")
            document = document[int(key) if isinstance(document, list) else key]
    except (LookupError, TypeError, ValueError):
        return None
    return document


def samples(operation: Operation, prefix: str) -> list[Request]:
    """Return requests for the operation, the same in every run: its examples, then the simplest."""
    import hypothesis
    import requests

    hypothesis.configuration.set_hypothesis_home_dir(state_folder() / "hypothesis")
    cases: list[Any] = []

    def note(case: Any) -> None:
        cases.append(case)

    strategies = [*operation.source.get_strategies_from_examples(), operation.source.as_strategy()]
    for strategy in strategies:
        settings = hypothesis.settings(
            max_examples=_SAMPLES if strategy is strategies[-1] else 1,
            derandomize=True,
            database=None,
            deadline=None,
            phases=[hypothesis.Phase.generate],
            suppress_health_check=list(hypothesis.HealthCheck),
        )
        try:
            hypothesis.given(strategy)(settings(note))()  # type: ignore[no-untyped-call]
        except Exception:  # a schema that nothing satisfies
            continue
    found = []
    for case in cases:
        given = case.as_transport_kwargs(base_url="http://oracle.invalid")
        made = requests.Request(**{k: v for k, v in given.items() if v is not None}).prepare()
        headers = without(tuple((k, str(v)) for k, v in made.headers.items()), *_OF_THE_CLIENT)
        target = prefix + split_uri(made.url)[1]
        found.append(Request(operation.method, target, headers, read_body(made.body)))
    return [request for request in dict.fromkeys(found) if not request.flaw()]
