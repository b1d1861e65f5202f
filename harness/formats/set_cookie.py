"""Read a Set-Cookie header: `$.lang.value`, `$.lang.expires`."""

from harness.formats.cookie import pairs
from harness.formats.field import Field, Format, Role, Traits, group


class SetCookie(Format):
    name, headers = "set-cookie", ("set-cookie",)
    traits = Traits(trust=0.5, diff_whole_if_nested=True)

    def read(self, text: str) -> Field | None:
        parts = list(pairs(text))
        if not parts:
            return None
        name = str(parts[0].step)
        for attribute in parts[1:]:
            attribute.step = str(attribute.step).lower()
        parts[0].step, parts[0].name, parts[0].role = "value", name, Role.COOKIE
        return group(text, [group(text, parts, name)])
