"""Take a service's mail over SMTP, and deliver it only when asked to forward it."""

import asyncio
import logging
import smtplib
import ssl
import sys
import threading
from collections.abc import Callable
from urllib.parse import unquote, urlsplit

from aiosmtpd.smtp import SMTP, AuthResult, Envelope, TLSSetupException

from harness.effects import mail_message
from harness.model.effect import EffectContext
from harness.model.errors import InputError
from harness.model.http import MAX_BODY, Answer, Request
from harness.transports import certificate

_TAKEN, _TRY_LATER = 250, 451
_NOT_RECORDED = 501  # what a stand-in answers to a call that no cassette has
_NOWHERE = "http://mail.invalid"  # a cassette needs an origin that any of its readers takes

logging.getLogger("mail.log").disabled = True  # aiosmtpd's log would quote the mail


class _Session(SMTP):
    line_length_limit = MAX_BODY  # real servers take lines of over 1,000 characters too


class SmtpServer:
    is_queued = True  # services send their mail from a queue, a moment after they have answered

    def __init__(self, context: EffectContext, url: str, *, offers_tls: bool) -> None:
        self._context, self._url, self._offers_tls = context, url, offers_tls
        self._current = threading.local()  # the envelope that this thread is answering
        self._has_warned = False

    def variables(self) -> dict[str, str]:
        return certificate.trusting_variables() if self._offers_tls else {}

    def listen(self, port: int, answer: Callable[[Request], Answer]) -> int:
        self._answer, self._loop = answer, asyncio.new_event_loop()
        tls = certificate.server_context() if self._offers_tls else None

        def session() -> SMTP:
            return _Session(
                self,
                hostname="localhost",
                data_size_limit=MAX_BODY,
                enable_SMTPUTF8=True,
                tls_context=tls,
                auth_require_tls=False,
                authenticator=lambda *_: AuthResult(success=True),
                loop=self._loop,
            )

        try:
            server = self._loop.run_until_complete(
                self._loop.create_server(session, "127.0.0.1", port)
            )
        except OSError as error:
            self._loop.close()
            raise InputError(
                f"cannot listen on port {port}: {error.strerror}. "
                f"Free it, or change `port` in [calls.{self._context.name}]."
            ) from None
        self._is_closing = asyncio.Event()
        self._thread = threading.Thread(target=self._serve, args=(server,), daemon=True)
        self._thread.start()
        return int(server.sockets[0].getsockname()[1])

    def _serve(self, server: asyncio.Server) -> None:
        # Its end cancels each session, so that none goes on reaching this process.
        with asyncio.Runner(loop_factory=lambda: self._loop) as runner:
            runner.run(self._is_closing.wait())
            server.close()

    async def handle_DATA(self, _server: SMTP, _session: object, envelope: Envelope) -> str:  # noqa: N802
        status = (await asyncio.to_thread(self._take, envelope)).status
        # A refusal would make the service fail or retry, which hides the one difference.
        if status in (_TAKEN, _NOT_RECORDED):
            return f"{_TAKEN} OK"
        return f"{status if status in range(550, 555) else _TRY_LATER} Not delivered"

    async def handle_exception(self, error: Exception) -> str:
        if isinstance(error, TLSSetupException) and not self._has_warned:
            self._has_warned = True
            print(
                f"Warning: the {self._context.side} broke off STARTTLS, so its mail is lost. "
                f"Have it trust {certificate.authority_file()}, or set `starttls = false` "
                f"in [calls.{self._context.name}].",
                file=sys.stderr,
            )
        return f"{_TRY_LATER} Not delivered"

    def _take(self, envelope: Envelope) -> Answer:
        self._current.envelope = envelope
        sender, content = envelope.mail_from or "", envelope.original_content or b""
        return self._answer(mail_message.as_request(sender, envelope.rcpt_tos, content))

    def take_any_size(self) -> None:
        """Do nothing: its limit is far above that of any mail server."""

    def real_origin(self) -> str:
        self._context.expand(self._url)  # a variable that is not set stops the job at its start
        return _NOWHERE

    def forward(self, request: Request, timeout: float) -> Answer:
        try:
            if self._url:
                _deliver(self._context.expand(self._url), self._current.envelope, timeout)
        except smtplib.SMTPRecipientsRefused as error:
            return Answer(min(status for status, _ in error.recipients.values()), reason="Refused")
        except (OSError, ValueError) as error:
            status = error.smtp_code if isinstance(error, smtplib.SMTPDataError) else _TRY_LATER
            return Answer(status, reason=f"Not delivered ({type(error).__name__})")
        return Answer(_TAKEN, reason="OK")

    def close(self) -> None:
        self._loop.call_soon_threadsafe(self._is_closing.set)
        self._thread.join()


def _deliver(url: str, envelope: Envelope, timeout: float) -> None:
    """Pass the mail on unchanged. A password is only sent over TLS, or to this machine."""
    parts, tls = urlsplit(url), ssl.create_default_context()
    host, port = parts.hostname or "", parts.port or 0
    if parts.scheme == "smtps":
        client: smtplib.SMTP = smtplib.SMTP_SSL(
            host, port, "localhost", timeout=timeout, context=tls
        )
    else:
        client = smtplib.SMTP(host, port, "localhost", timeout)
    with client:
        if parts.username:
            if parts.scheme == "smtp" and host not in ("localhost", "127.0.0.1", "::1"):
                client.starttls(context=tls)
            client.login(unquote(parts.username), unquote(parts.password or ""))
        options = ["SMTPUTF8"] if envelope.smtp_utf8 else []
        sender, content = envelope.mail_from or "", envelope.original_content or b""
        client.sendmail(sender, envelope.rcpt_tos, content, options)
