"""Remember the personal values that each session has shown, to hide them in its later pages."""

from collections import Counter, OrderedDict
from urllib.parse import unquote

from harness.model.cassette import Exchange
from harness.model.http import Answer, Request, from_wire
from harness.model.settings import Settings
from harness.secrets.detector import Detector
from harness.secrets.personal import Pseudonyms

_SESSIONS, _FOR_EACH = 10_000, 200  # the most recent that are remembered
_ANONYMOUS = ""


class PersonalValues:
    """Knows a session by its credentials. One that gets a new token keeps its values."""

    def __init__(self, settings: Settings, pseudonyms: Pseudonyms) -> None:
        self._detector, self._pseudonyms = Detector(settings), pseudonyms
        self._by_credential: OrderedDict[str, list[str]] = OrderedDict()
        self._in_any_session: Counter[str] = Counter()  # in lower case

    def _credentials(self, message: Request | Answer) -> set[str]:
        parts, in_answer = self._detector.suspects(message), isinstance(message, Answer)
        return {x.value for part in parts for x in self._detector.find(part, in_answer=in_answer)}

    def note(self, exchange: Exchange) -> None:
        if not self._pseudonyms:
            return
        sent, issued = self._credentials(exchange.request), self._credentials(exchange.answer)
        values = list(self._pseudonyms.values_in(exchange))
        for credential in sent or {_ANONYMOUS}:
            self._remember(credential, values)
        for credential in issued - sent:
            self._remember(credential, [*self._values_of(sent), *values])

    def _values_of(self, credentials: set[str]) -> list[str]:
        return [value for each in credentials for value in self._by_credential.get(each, ())]

    def _remember(self, credential: str, values: list[str]) -> None:
        known = self._by_credential
        if values:
            earlier = self._forget(credential)
            known[credential] = list(dict.fromkeys([*values[::-1], *earlier]))[:_FOR_EACH]
            self._in_any_session.update(map(_folded, known[credential]))
        elif credential in known:
            known.move_to_end(credential)
        if len(known) > _SESSIONS:
            self._forget(next(iter(known)))

    def _forget(self, credential: str) -> list[str]:
        values = self._by_credential.pop(credential, [])
        for value in map(_folded, values):
            self._in_any_session[value] -= 1
            if not self._in_any_session[value]:
                del self._in_any_session[value]
        return values

    def pseudonyms_for(self, exchange: Exchange) -> Pseudonyms:
        """Return pseudonyms that know the values of the exchange's session."""
        pseudonyms = self._pseudonyms.anew()
        if pseudonyms:
            pseudonyms.add(self._values_of(self._credentials(exchange.request) | {_ANONYMOUS}))
        return pseudonyms

    def is_known(self, segment: str) -> bool:
        """Tell whether a segment of a path is a personal value of any session."""
        return bool(self._in_any_session) and unquote(segment).lower() in self._in_any_session


def _folded(value: str) -> str:
    return from_wire(value).lower()
