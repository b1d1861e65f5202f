"""Errors, by whose fault they are. Each message names the cause and the next step."""

import difflib
from collections.abc import Iterable


class HarnessError(Exception):
    """The job cannot be done. Shown as a message, never as a traceback."""

    given = ""  # the request that caused it, if one did


class InputError(HarnessError):
    """A file, a flag or a setting is wrong."""


class PluginError(HarnessError):
    """A plugin's code raised an exception."""


class ServiceError(HarnessError):
    """A service gave no usable answer, which is not the same as a wrong one."""

    def __init__(self, kind: str, message: str, log: str = "") -> None:
        super().__init__(message)
        self.kind = kind
        self.log = log
        self.who = "replica"


class CommandError(HarnessError):
    """A command of the settings failed or hung."""

    def __init__(self, problem: str, log: str, side: str, *, has_hung: bool = False) -> None:
        self.has_hung = has_hung
        self.summary, self.log = f"for the {side}, {problem}.", log
        super().__init__("\n  | ".join([self.summary, *log.splitlines()]))


class OracleError(HarnessError):
    """The oracle is unreachable or throttled, or refuses the credentials."""


class QuotaError(OracleError):
    """The oracle may not be asked for now: the day's budget is spent, or it said to wait."""


class BudgetSpentError(HarnessError):
    """The requests that --budget allows are used up."""


def nearest(word: str, known: Iterable[str]) -> str:
    """Return the sentence that follows "unknown …": a suggestion, or the known words."""
    names = sorted(known)
    close = difflib.get_close_matches(word.lower(), names, n=1, cutoff=0.5)
    return f"Did you mean `{close[0]}`?" if close else f"Known: {', '.join(names) or 'none'}."
