"""Define `RuleKind`, which says what a rule lets through, and find the kinds by name."""

from dataclasses import dataclass, replace
from enum import Enum, auto
from functools import cache
from typing import TYPE_CHECKING, Any, Protocol

from harness.model.cassette import Exchange
from harness.model.errors import PluginError
from harness.model.rules import Rule
from harness.registry import Registry

if TYPE_CHECKING:
    from harness.compare.masking import Comparison, RuleMatch


@dataclass(frozen=True)
class NoOptions:
    """Stands for the options of a kind that has none."""


class RuleKind(Protocol):
    """Lets single values differ. Subclass it, give it a `name`, and write `check` and `describe`.

    A rule of this kind is a table `[NAME.anything]` in the settings. It says where it applies with
    the keys that all rules share. Its other keys are the fields of the dataclass `Options`, which
    may refuse them by raising a ValueError in `__post_init__`.
    """

    name: str
    Options: type = NoOptions

    def check(self, options: Any, expected: str, actual: str) -> bool:
        """Tell whether the replica's value may stand where the recorded one did."""
        return False

    def describe(self, options: Any) -> str:
        """Say what the rule leaves unguarded, to follow a field's name: "may differ in case"."""
        return f"may differ as `{self.name}` allows"


class Stage(Enum):
    """Says when the rules of a kind apply to an exchange, in this order."""

    SENDING = auto()
    SECRETS = auto()
    ORDER = auto()  # through `apply`
    LINKS = auto()  # through `predict`
    VALUES = auto()  # through `predict`
    ACCEPTED = auto()  # through `apply`


class StagedKind(RuleKind):
    """Adds what the built-in kinds need beyond one pair of values. It is given wire text."""

    stage = Stage.VALUES
    places: tuple[str, ...] = ("header", "json", "field", "pattern")  # the keys that say where
    affects_requests = False  # what a later request holds may depend on it
    reads_clock = False
    repeats = False  # its request is sent again until the recorded answer comes
    is_id = False  # its values identify resources, and so the items of a list
    is_fallback = False  # `learn` writes it where nothing stricter fits, and tries to tighten it
    summary = ""  # for `explain`

    def rule(self, name: str = "", **keys: Any) -> Rule:
        """Build a rule of this kind from its keys, without checking them."""
        own = {key: keys.pop(key) for key in list(keys) if key not in Rule.__slots__}
        return Rule(self.name, name, options=self.Options(**own), **keys)

    def problem(self, rule: Rule) -> str:
        """Say what is wrong with a rule whose keys are each valid, or return ""."""
        return ""

    def delay(self, options: Any) -> float:
        """Return the seconds to wait before a request to which the rule applies."""
        return 0

    def predict(self, match: "RuleMatch") -> str | None:
        """Return the value that the replica must have here, or None for the recorded one."""
        return match.actual if self.check(match.options, match.expected, match.actual) else None

    def apply(self, rule: Rule, comparison: "Comparison") -> None:
        """Move the recorded answer towards the replica's, by what the rule allows."""

    def explain(self, options: Any) -> str:
        """Return the comment that `learn` writes above a rule."""
        return self.summary

    def could_free(self, options: Any, value: str, exchange: Exchange) -> bool:
        """Tell `learn` whether a rule would let this recorded value change."""
        return True


class _PluginKind(StagedKind):
    """Gives a plain `RuleKind` the defaults of `StagedKind`, and decoded text to check."""

    def __init__(self, kind: RuleKind) -> None:
        self.name, self.Options, self._kind = kind.name, kind.Options, kind

    def check(self, options: Any, expected: str, actual: str) -> bool:
        # Bytes that are not UTF-8 must stay distinct.
        a, b = (v.encode("latin-1").decode(errors="surrogateescape") for v in (expected, actual))
        if not isinstance(verdict := self._kind.check(options, a, b), bool):
            raise PluginError(f"`check` of the rule kind `{self.name}` must return True or False.")
        return verdict

    def predict(self, match: "RuleMatch") -> str | None:
        values = match.pair.recorded.value, match.pair.live.value
        return match.actual if self.check(match.options, *values) else None

    def describe(self, options: Any) -> str:
        return self._kind.describe(options)


RULE_KINDS = Registry[RuleKind](
    "rule kind", "harness_rule_kinds", "harness.rules.built_in", ("Options", "check", "describe")
)


@cache
def kind_named(name: str) -> StagedKind:
    kind = RULE_KINDS.get(name)
    assert kind is not None, "the settings hold only known kinds"
    return kind if isinstance(kind, StagedKind) else _PluginKind(kind)


def kind_of(rule: Rule) -> StagedKind:
    return kind_named(rule.kind)


def with_options(rule: Rule, **changes: Any) -> Rule:
    return replace(rule, options=replace(rule.options, **changes))
