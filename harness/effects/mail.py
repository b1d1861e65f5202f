"""The effect `smtp`: the mail that a service sends."""

import re
from dataclasses import dataclass
from typing import Final

from harness.model.effect import CallServer, EffectContext
from harness.model.options import option

_URL = (lambda v: isinstance(v, str) and re.match(r"(?i)smtps?://", v), '"smtp://host:port"')


class Mail:
    name = "smtp"
    channel: Final = "calls"

    @dataclass(frozen=True)
    class Options:
        url: str = option("", _URL)  # where the oracle's mail is delivered, if anywhere
        starttls: bool = True

    def start(self, options: Options, context: EffectContext) -> CallServer:
        from harness.effects.smtp_server import SmtpServer

        return SmtpServer(context, options.url, offers_tls=options.starttls)
