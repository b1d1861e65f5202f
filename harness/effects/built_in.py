"""Register the built-in effects, as a plugin registers its own."""

from harness.effects.command import Command
from harness.effects.folder import Folder
from harness.effects.http_calls import HttpCalls
from harness.effects.mail import Mail
from harness.effects.redis_keys import Redis
from harness.effects.sql import Database
from harness.model.effect import Effect
from harness.registry import hookimpl


@hookimpl
def harness_effects() -> list[Effect]:
    return [HttpCalls(), Mail(), Command(), Database(), Redis(), Folder()]
