"""The effect `redis`: the keys of one Redis database, each with its type, value and expiry."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Final

from harness.effects.sides import BY_SIDE, BySide, for_side
from harness.model.effect import EffectContext
from harness.model.errors import InputError
from harness.model.options import Check, option

if TYPE_CHECKING:
    from harness.model.effect import Collector

_URL: Check = (BY_SIDE[0], '"redis://host:port/0"')


class Redis:
    name = "redis"
    channel: Final = "rows"
    # Rules that hold for each state of this effect, as tables of the settings.
    rules: Final = {"clock": {"field": "$.*.*[*].expires_in", "countdown": True}}

    @dataclass(frozen=True)
    class Options:
        redis: BySide = option("", _URL)
        keys: tuple[str, ...] = ("*",)  # patterns, as SCAN takes them

    def start(self, options: Options, context: EffectContext) -> "Collector":
        try:
            from harness.effects.redis_store import RedisStore
        except ImportError:
            raise InputError(
                "Redis needs the extra `redis`. Install pytest-oracle[redis]."
            ) from None
        return RedisStore(
            context.expand(for_side(options.redis, context.side)), options.keys, context
        )
