"""Sign requests anew, since a signature may cover the address, the time or a linked id."""

import os
from dataclasses import replace
from datetime import UTC, datetime

from harness.model.http import Answer, Request, header, without
from harness.model.settings import Settings
from harness.secrets import aws_signature
from harness.storage.hooks import hooks_for

_KEY_ID, _SECRET = "AWS_ACCESS_KEY_ID", "AWS_SECRET_ACCESS_KEY"
_REFUSES_THE_SIGNATURE = (b"SignatureDoesNotMatch", b"InvalidSignature", b"expired", b"Skewed")
ADVICE = (
    "Warning: the oracle refuses a signed request, perhaps since the recorder changed its Host. "
    f"For AWS's signature, set {_KEY_ID} and {_SECRET}; for another, write the hook `harness_sign`."
)


class Signer:
    """Signs with the project's hook, or else with the AWS key that a request itself names."""

    def __init__(self, settings: Settings) -> None:
        self._hook, defaults = (
            hooks_for(settings).sign,
            {**settings.variables, **settings.stored_secrets},
        )
        self._key_id, self._secret = (
            os.environ.get(x) or defaults.get(x) for x in (_KEY_ID, _SECRET)
        )

    def __bool__(self) -> bool:
        return bool(self._hook or (self._key_id and self._secret))

    def for_replay(self, request: Request, origin: str, recorded: Answer) -> Request:
        """Sign a recorded request, unless it was its signature that the oracle refused."""
        was_refused = recorded.status >= 400 and any(
            x in recorded.body for x in _REFUSES_THE_SIGNATURE
        )
        return request if was_refused and not self._hook else self._signed(request, origin)

    def for_relay(self, request: Request, as_it_came: Request, origin: str) -> Request:
        """Sign a client's request for the oracle. One that came wrongly signed stays so."""
        own = aws_signature.read(as_it_came) if self._secret and not self._hook else None
        if own and self._secret and not aws_signature.is_valid(as_it_came, own, self._secret):
            return request
        return self._signed(request, origin, own.time if own else "")

    def _signed(self, request: Request, origin: str, time: str = "") -> Request:
        host = ("Host", origin.partition("://")[2])
        addressed = replace(request, headers=(host, *without(request.headers, "host")))
        if self._hook:
            return self._hook(addressed)
        signed = aws_signature.read(request)
        if not (signed and self._secret and signed.key_id == self._key_id):
            return request
        now = f"{datetime.now(UTC):%Y%m%dT%H%M%SZ}"
        return aws_signature.sign(addressed, signed, self._secret, time or now)


def is_signed(request: Request) -> bool:
    return "signature" in (header(request.headers, "authorization") + request.target).lower()
