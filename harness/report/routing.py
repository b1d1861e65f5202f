"""Write the configuration with which nginx or Caddy sends the migrated routes to the new service.

Both match the method and the path as it was sent, not decoded or tidied, just as the gate does.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from urllib.parse import urlsplit

from harness.model.http import to_wire
from harness.model.settings import Side

_HEADING = "# Sends the routes in `migrated` to the new service, and all others to the old one."
_SECRETS = "# The settings give this side other values for some secrets. No proxy can swap those."


@dataclass(frozen=True)
class Backend:
    name: str
    url: str
    side: Side

    @property
    def prefixes(self) -> list[tuple[str, str]]:
        return sorted(self.side.prefix.items(), key=lambda pair: -len(pair[0]))


def _literal(text: str) -> str:
    """Escape text for a regular expression, with no character that either file's syntax knows."""
    return "".join(
        x
        if (x.isascii() and x.isalnum()) or x in "/_-"
        else "[.]"
        if x == "."
        else f"\\x{ord(x):02x}"
        for x in text
    )


def _pattern(route: str) -> str:
    """Return a regular expression for the method, a blank, and the target."""
    method, _, path = to_wire(route).strip().rpartition(" ")
    method = "[^ ]+" if method in ("", "*") else _literal(method.strip().upper())
    runs = ("[^/?]*".join(map(_literal, run.split("*"))) for run in path.split("**"))
    return f"^{method} {'[^?]*'.join(runs)}([?]|$)"


def _quoted(text: str) -> str:
    return '"' + text.replace("\\", "\\\\").replace('"', '\\"') + '"'


def nginx(routes: Sequence[str], old: Backend, new: Backend, port: int) -> Iterator[str]:
    yield from (_HEADING, "# Include it in the `http` block.")
    yield 'map "$request_method $request_uri" $migration_side {'
    yield from (f'    "~{_pattern(route)}" @{new.name};' for route in routes)
    yield from (f"    default @{old.name};", "}")
    yield "map $http_upgrade $migration_connection { default upgrade; '' ''; }"
    for backend in (each for each in (old, new) if each.prefixes):
        yield f"map $request_uri $migration_{backend.name}_uri {{"
        for recorded, own in backend.prefixes:
            yield f'    "~^{_literal(recorded)}(/.*)$" "{own}$1";'
            yield f'    "~^{_literal(recorded)}([?].*|)$" "{own or "/"}$1";'
        yield from ("    default $request_uri;", "}")
    for backend in (old, new):
        url = urlsplit(backend.url)
        address = url.netloc + ":443" * (url.scheme == "https" and not url.port)
        yield f"upstream migration_{backend.name} {{ server {address}; }}"
    yield from ("server {", f"    listen {port};", "    client_max_body_size 0;")
    yield from ("    underscores_in_headers on;", "    proxy_http_version 1.1;")
    yield "    location / { try_files /.no-such-file $migration_side; }"
    for backend in (old, new):
        yield from (f"    {line}" for line in _nginx_location(backend))
    yield "}"


def _nginx_location(backend: Backend) -> Iterator[str]:
    side, scheme = backend.side, urlsplit(backend.url).scheme
    target = f"$migration_{backend.name}_uri" if side.prefix else "$request_uri"
    headers = {"Host": side.host or "$http_host", "X-Forwarded-For": "$proxy_add_x_forwarded_for"}
    headers |= {"Upgrade": "$http_upgrade", "Connection": "$migration_connection", **side.headers}
    yield f"location @{backend.name} {{"
    yield from [f"    {_SECRETS}"] * bool(side.secrets)
    if any("${" in value for value in side.headers.values()):
        yield "    # Fill in the variables from the settings yourself, as with envsubst."
    yield f"    proxy_pass {scheme}://migration_{backend.name}{target};"
    yield from (f"    proxy_set_header {name} {_quoted(value)};" for name, value in headers.items())
    for recorded, own in backend.prefixes:
        yield f'    proxy_redirect "~^((?:https?://[^/]+)?){_literal(own)}(/.*)$" "$1{recorded}$2";'
    yield "}"


def caddy(routes: Sequence[str], old: Backend, new: Backend, port: int) -> Iterator[str]:
    yield from (_HEADING, f":{port} {{", '\tmap "{method} {uri}" {migration_side} {')
    yield from (f"\t\t`~{_pattern(route)}` {new.name}" for route in routes)
    yield from (f"\t\tdefault {old.name}", "\t}", f"\t@migrated vars {{migration_side}} {new.name}")
    for matcher, backend in (("@migrated ", new), ("", old)):
        yield from (f"\thandle {matcher}{{", *(f"\t\t{x}" for x in _caddy_proxy(backend)), "\t}")
    yield "}"


def _caddy_proxy(backend: Backend) -> Iterator[str]:
    side = backend.side
    yield from [_SECRETS] * bool(side.secrets)
    for number, (recorded, own) in enumerate(backend.prefixes):
        start = _literal(recorded)
        yield f"@prefix{number} vars_regexp {{uri}} `^{start}([/?]|$)`"
        yield f"handle @prefix{number} {{"
        yield f"\turi path_regexp `^{start}` `{own}`" if own else f"\turi strip_prefix {recorded}"
        yield "}"
    yield f"reverse_proxy {backend.url} {{"
    for name, value in {**({"Host": side.host} if side.host else {}), **side.headers}.items():
        yield f"\theader_up {name} {_quoted(value.replace('${', '{env.'))}"
    for recorded, own in backend.prefixes:
        yield f"\theader_down Location `^((?:https?://[^/]+)?){_literal(own)}/` `${{1}}{recorded}/`"
    yield from ("\ttransport http {", "\t\tcompression off", "\t}", "}")
