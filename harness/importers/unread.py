"""Recognise the files of tools that we do not read, so that the refusal can name the tool."""

import re
from dataclasses import dataclass

_EXPORT = "Export it as HAR"
_RECORD = "Record the original with `harness record`"
_LOOKED_AT = 20_000  # bytes


@dataclass(frozen=True)
class _Tool:
    files: str
    signs: tuple[bytes, ...]  # regular expressions, all of which must be found
    advice: str = _RECORD


_TOOLS = (
    _Tool(
        "mitmproxy's flows",
        (rb"\A\d+:\d+:\w+[;,]",),
        "Convert it: mitmdump -r FILE --set hardump=x.har",
    ),
    _Tool("packet captures (pcap)", (rb"\A(?:\xd4\xc3\xb2\xa1|\xa1\xb2\xc3\xd4|\n\r\r\n)",)),
    _Tool("Fiddler's archives", (rb"(?s)\APK.*raw/",), _EXPORT),
    _Tool(
        "Playwright's traces", (rb"(?s)\APK.*\.(?:network|trace)",), "Unpack it, or record a HAR"
    ),
    _Tool("Charles's sessions", (rb'"protocolVersion"', rb'"actualPort"'), _EXPORT),
    _Tool("Burp's exports", (rb"burpVersion",)),
    _Tool("Insomnia's exports", (rb"__export_format|\.insomnia\.rest/",), _EXPORT),
    _Tool("Bruno's requests", (rb"\Ameta \{",)),
    _Tool("Mockoon's environments", (rb'"lastMigration"', rb'"routes"')),
    _Tool("Mountebank's imposters", (rb'"imposters"\s*:|"stubs"\s*:',)),
    _Tool("Pact's contracts", (rb'"consumer"\s*:', rb'"provider"\s*:|"providerStates?"')),
    _Tool("MockServer's expectations", (rb'"httpRequest"\s*:', rb'"httpResponse"\s*:')),
    _Tool("nock's recordings", (rb'"scope"\s*:', rb'"rawHeaders"\s*:|"response"\s*:')),
    _Tool(
        "WireMock's mappings",
        (rb'"mappings"\s*:|"url(?:Path)?(?:Pattern)?"\s*:', rb'"response"\s*:', rb'"request"\s*:'),
    ),
    _Tool(
        "OpenAPI documents",
        (rb'(?m)^\s*\{?\s*"?(?:openapi|swagger)"?\s*:',),
        "Give it to `harness explore --openapi`",
    ),
    _Tool("Postman's environments", (rb"_postman_variable_scope",), "Set its values as variables"),
    _Tool(
        "Postman's version 1 collections",
        (rb'"requests"\s*:', rb'"(?:order|collectionId)"\s*:'),
        "Export it as version 2.1",
    ),
    _Tool("the files of `responses`", (rb"\Aresponses:\s*- response:",)),
    _Tool("php-vcr's cassettes", (rb"\A\s*-\s+request:", rb"\burl:", rb"http_version:")),
    _Tool("Chrome's net logs", (rb'"logEventTypes"|\A\{"constants"',), _EXPORT),
)


def refusal(data: bytes) -> str | None:
    """Return the advice for a file that no reader took, if we know its tool."""
    start = data[:_LOOKED_AT].removeprefix(b"\xef\xbb\xbf")
    tool = next((t for t in _TOOLS if all(re.search(sign, start) for sign in t.signs)), None)
    return f"{tool.files} are not read. {tool.advice}." if tool else None
