"""Find the earlier steps that a live exchange needs, so that its cassette replays from a reset.

It needs the steps that made the ids and secrets in it, and the writes to the things that it names.
If it names none, as `GET /cart` does, it needs its session's writes. And so on, for each of those.
"""

from collections import deque
from collections.abc import Iterator

from harness.formats.message import body_of
from harness.proxy.shadow.calls import ID_LIKE
from harness.proxy.shadow.schedule import is_read, size_of
from harness.proxy.shadow.sessions import SECRET, Key, Sessions, ShadowedExchange

_WRITES, _BYTES = 5000, 32 * 2**20  # that are remembered
MOST_STEPS = 100


def _area(seen: ShadowedExchange) -> list[str]:
    return seen.exchange.request.route.partition(" ")[2].partition("/*")[0].split("/")[:2]


class History:
    def __init__(self, sessions: Sessions) -> None:
        self._sessions, self._writes, self._bytes = sessions, deque[ShadowedExchange](), 0

    def add(self, seen: ShadowedExchange) -> None:
        if not is_read(seen.exchange) and seen.exchange.answer.status < 400:
            self._writes.append(seen)
            self._bytes += size_of(seen.exchange)
            while len(self._writes) > _WRITES or self._bytes > _BYTES:
                self._bytes -= size_of(self._writes.popleft().exchange)

    def steps_for(self, last: ShadowedExchange) -> list[ShadowedExchange]:
        steps, open_steps = {last}, deque([last])
        while open_steps:
            seen = open_steps.popleft()
            makers = (value.maker for _, value in self._sessions.known(seen.asks_with | seen.shows))
            earlier = [each for each in makers if each and each.number < seen.number]
            earlier += [*self._writes_for(seen)][: max(MOST_STEPS - len(steps) - len(earlier), 0)]
            new = [each for each in dict.fromkeys(earlier) if each not in steps]
            steps.update(new)
            open_steps.extend(new if len(steps) < 2 * MOST_STEPS else ())
        return sorted(steps, key=lambda each: each.number)

    def _writes_for(self, seen: ShadowedExchange) -> Iterator[ShadowedExchange]:
        """Return the earlier writes that an exchange may depend on, the newest first."""
        before = [each for each in reversed(self._writes) if each.number < seen.number]
        if things := {key for key in seen.asks_with if key[1] != SECRET}:
            return (each for each in before if not things.isdisjoint(each.asks_with))
        user = self._user(seen)
        if seen.redacted.issued and not user:  # it logs in
            return iter(())
        if user:
            own = [each for each in before if not user.isdisjoint(self._user(each))]
        else:
            own = [each for each in before if not self._user(each) and _area(each) == _area(seen)]
        route = seen.exchange.request.route
        alike = [each for each in own if each.exchange.request.route == route]
        if alike and self._forgets([seen, *alike]):
            return (each for each in own if each.exchange.request.route != route)
        return iter(own)

    def _user(self, seen: ShadowedExchange) -> set[Key]:
        """Identify a request's user by the credentials in its headers."""
        head = "".join(value for _, value in seen.redacted.request.headers)
        return {key for key in seen.asks_with if key[1] == SECRET and f"${{{key[0]}" in head}

    def _forgets(self, writes: list[ShadowedExchange]) -> bool:
        """Tell whether these show that their route's answer ignores its earlier requests."""
        answers: dict[bytes, set[str]] = {}
        for each in writes:
            text = ID_LIKE.sub("", body_of(each.redacted.answer).text)
            for key, value in self._sessions.known(each.shows):
                text = text.replace(key[0], "", 1) if value.maker is each else text
            answers.setdefault(each.exchange.request.body, set()).add(text)
        return len(answers) < len(writes) and all(len(each) == 1 for each in answers.values())
