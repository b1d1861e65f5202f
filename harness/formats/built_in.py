"""Register the built-in formats, as a plugin would."""

from harness.formats.cookie import Cookie
from harness.formats.csv import Csv
from harness.formats.events import Events
from harness.formats.field import Format
from harness.formats.form import Form
from harness.formats.graphql import GraphQl
from harness.formats.html import Html
from harness.formats.json import Json
from harness.formats.jwt import Jwt
from harness.formats.multipart import Multipart
from harness.formats.ndjson import Ndjson
from harness.formats.parameters import Parameters
from harness.formats.protobuf import Protobuf
from harness.formats.set_cookie import SetCookie
from harness.formats.tokens import Tokens
from harness.formats.url import Url
from harness.formats.xml import Xml
from harness.registry import hookimpl


@hookimpl
def harness_formats() -> list[Format]:
    # Where a media type fits two, as `application/x-ndjson` does, the later one has it.
    in_values = [Tokens(), Jwt(), Parameters(), SetCookie(), Cookie(), Url(), GraphQl()]
    return [
        *in_values,
        Csv(),
        Multipart(),
        Form(),
        Xml(),
        Html(),
        Events(),
        Json(),
        Ndjson(),
        Protobuf(),
    ]
