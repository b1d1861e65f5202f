"""Replay a cassette against the live oracle, and tell a change from a fluke or an outage."""

from dataclasses import dataclass, field, replace

from harness.engine.replay import Replay
from harness.engine.results import ResultBuilder
from harness.engine.step import Step
from harness.formats import times
from harness.model.account import with_unsteady
from harness.model.errors import OracleError
from harness.model.results import Mismatch, Result
from harness.report.titles import AS_CHANGE
from harness.search.request_variants import is_credential
from harness.services.oracle import Oracle
from harness.storage.entries import Entry
from harness.storage.settings import variables_of

_GATEWAY = (502, 503, 504)
_WARY = 4  # times that a doubtful answer must come again


@dataclass
class DriftResult:
    entry: Entry
    result: Result  # without the flaky exchanges
    steps: list[Step]
    run: Replay
    flaky: list[Mismatch] = field(default_factory=list)
    upto: int = 0  # the steps that are to be asked again
    repeats: int = 0

    @property
    def confirmed(self) -> bool:
        return bool(self.repeats) or not self.upto


class DriftChecker:
    def __init__(self, oracle: Oracle) -> None:
        self._oracle = oracle
        self._confirmed: set[str] = set()
        self._wary = False

    def _once(self, entry: Entry, length: int) -> DriftResult:
        cassette = replace(entry.cassette, exchanges=entry.cassette.exchanges[:length])
        variables = variables_of(entry.settings)
        run = Replay(cassette, entry.settings, variables, self._oracle)
        builder, steps = ResultBuilder(run, AS_CHANGE), list(run)
        _rule_out_outage(cassette.name, steps)
        for step in steps:
            builder.add(step)
        return DriftResult(entry, builder.close(), steps, run)

    def read(self, entry: Entry, length: int, *, thrifty: bool) -> DriftResult:
        """Replay a cassette. If `thrifty`, ask again only about differences not yet confirmed."""
        first = self._once(entry, length)
        doubtful: dict[str, int] = {}
        for mismatch in first.result["mismatches"]:
            for key in _keys(mismatch) - self._confirmed if thrifty else [str(mismatch["step"])]:
                if not (thrifty and mismatch["tainted"]):
                    doubtful.setdefault(key, mismatch["step"])
        if not doubtful:
            return first
        first.upto = max(doubtful.values())
        self.confirm(first)
        steady = [each for each in first.result["mismatches"] if each["step"] <= first.upto]
        self._confirmed.update(*map(_keys, steady))
        return first

    def confirm(self, reading: DriftResult) -> None:
        """Ask again: once, or more often after a server error or where the oracle is flaky."""
        entry, result = reading.entry, reading.result
        cost = reading.upto + entry.settings.reset.cost
        while result["mismatches"] and cost <= self._oracle.left:
            answers = (reading.steps[each["step"] - 1].answer for each in result["mismatches"])
            errors = any(answer.status >= 500 for answer in answers)
            if not reading.upto or reading.repeats >= (_WARY if errors or self._wary else 1):
                return
            reading.repeats += 1
            again = {_place(m): m for m in self._once(entry, reading.upto).result["mismatches"]}
            steady = []
            for mismatch in result["mismatches"]:
                other = again.pop(_place(mismatch), None)
                same = other and _titles(other) & _titles(mismatch)
                if same or (mismatch["step"] > reading.upto and not reading.flaky):
                    steady.append(mismatch)
                else:
                    reading.flaky.append(mismatch)
            reading.flaky += again.values()
            result["mismatches"] = steady
            unsteady = {each["step"] for each in reading.flaky} - {each["step"] for each in steady}
            result["account"] = with_unsteady(result["account"], unsteady)
            self._wary |= bool(reading.flaky)


def _place(mismatch: Mismatch) -> tuple[int, str]:
    """Identify a mismatch. A step's answer, calls and state each have their own digest."""
    return mismatch["step"], mismatch["digest"]


def _keys(mismatch: Mismatch) -> set[str]:
    return {difference["key"] for difference in mismatch["differences"]}


def _titles(mismatch: Mismatch) -> set[str]:
    """Return its titles with their values: an answer that differs anew each time is flaky."""
    body = str(mismatch.get("view", {}).get("windows", ""))
    return {
        # But a clock that is off is off by a new value each time.
        d["key"]
        if times.readings(d.get("replica", "").strip('"'))
        else d["title"] + body * (d["kind"] == "body")
        for d in mismatch["differences"]
    }


def _is_signed(step: Step) -> bool:
    return bool(step.exchange.secrets) or any(is_credential(k) for k, _ in step.request.headers)


def _rule_out_outage(name: str, steps: list[Step]) -> None:
    """Raise an error if the oracle refused to the end of a scenario, which shows no change."""
    signed = [step for step in steps if _is_signed(step) and step.exchange.answer.status < 400]
    reached = [step for step in steps if step.exchange.answer.status not in _GATEWAY]
    for lasting, statuses, why in (
        (signed[-2:], (401, 403), "refuses the token. Check the variables that hold it"),
        (reached[-2:], _GATEWAY, "is unreachable behind its gateway. Try again later"),
    ):
        if lasting and all(step.answer.status in statuses for step in lasting):
            raise OracleError(f"{name} got {lasting[-1].answer.status}: the oracle {why}.")
