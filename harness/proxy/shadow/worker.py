"""Compare the shadow's queued exchanges in a second process, and keep the reports current."""

import contextlib
import copy
import time
from collections.abc import Iterator
from ctypes import c_int
from dataclasses import dataclass, replace
from multiprocessing.connection import Connection
from pathlib import Path

from harness.engine.results import allowances_of
from harness.model.cassette import Exchange
from harness.model.errors import InputError
from harness.model.http import header
from harness.model.reset import NO_RESET
from harness.model.settings import Settings
from harness.proxy.shadow.concurrent_target import ConcurrentTarget
from harness.proxy.shadow.examples import Examples
from harness.proxy.shadow.front import Batch
from harness.proxy.shadow.mirror import Mirror
from harness.proxy.shadow.schedule import Schedule, is_read
from harness.proxy.shadow.sessions import Sessions
from harness.report import files, shadow
from harness.report.curl import shell_path
from harness.report.data import Report
from harness.report.rerun import rerun_report_flag
from harness.secrets.configured import named_secrets
from harness.secrets.vault import Vault
from harness.services.service import Service
from harness.storage import cassette_paths, cassettes
from harness.storage.settings import variables_of
from harness.transports.http1.pool import Pool

_DELAY, _DELAY_WITH_CALLS = 0.25, 1.0  # seconds that the replica runs behind
_SCHEDULED, _SCHEDULED_BYTES = 2000, 32 * 2**20
_REPORT_EVERY = 2.0  # seconds
_IDLE = 0.02
# At the end, the queue is worked off for as long as each such stretch gets through so many.
_STRETCH, _PROGRESS = 10.0, 100  # seconds, and rounds
RUNNING, ENDING, HURRYING = range(3)


@dataclass(frozen=True)
class Options:
    out: Path
    reports: Path
    links: int
    keep_matches: bool = False
    keep_host: bool = False


def _recorded_in(folder: Path) -> list[Exchange]:
    try:
        found = map(cassettes.load, cassette_paths.find([folder]))
        return [exchange for cassette in found for exchange in cassette.exchanges]
    except InputError:  # a new folder
        return []


class Worker(contextlib.ExitStack):
    def __init__(self, settings: Settings, options: Options, pipe: Connection) -> None:
        super().__init__()
        self._settings = settings
        self._options, self._pipe, self._has_calls = options, pipe, bool(settings.calls)
        with contextlib.ExitStack() as starting:
            service = starting.enter_context(Service(settings))
            plain = replace(settings, reset=NO_RESET, state=())
            starting.enter_context(service.side_effects.scenario(plain))
            if not settings.url:  # one that is down must not keep clients waiting
                service.make_ready()
            self.push(starting.pop_all())
        endpoint = copy.copy(service.endpoint)
        endpoint.host = "" if options.keep_host else endpoint.host
        target = ConcurrentTarget(
            Pool(endpoint, strict=True),
            service.origin if endpoint.host else "",
            service.adapter,
            settings.proto,
        )
        recorded = _recorded_in(options.out)
        self._sessions = sessions = Sessions(settings, target.origin, options.links, recorded)
        known = recorded if options.keep_matches else None
        self.examples = Examples(settings, options.out, sessions, target, known)
        flag = "--replica-command" if settings.command else "--replica"
        named = Vault(named_secrets(settings, variables_of(settings))).scrub_text(settings.replica)
        report_flag = rerun_report_flag(options.reports)
        self.examples.rerun_flags = f"{flag}={shell_path(named)} {report_flag}"
        delay = _DELAY_WITH_CALLS if settings.calls else _DELAY
        self._schedule = Schedule(delay, one_at_a_time=self._has_calls)
        self._mirror = Mirror(settings, target, self._schedule, self.examples)
        self._counts = self._mirror.counts
        service.side_effects.answer_calls(self._mirror.calls.answer, always=True)
        sessions.judge.stand_ins = dict(service.side_effects.addresses())
        self._replica = service.origin
        self._is_open, self._sent_up_to = True, 0.0

    def run(self, shared_phase: c_int) -> Iterator[Report]:
        """Compare until the front has sent its last batch, and yield a report now and then."""
        reported, deadline, rounds = 0.0, 0.0, _PROGRESS
        while self._is_open or self._schedule or self._mirror.calls.is_waiting:
            now, phase = time.time(), shared_phase.value
            if phase != RUNNING or not self._is_open:
                is_slow = now > deadline and rounds < min(_PROGRESS, len(self._schedule))
                if phase == HURRYING or is_slow or self._mirror.is_failing:
                    self._mirror.give_up(float("inf"))
                elif now > deadline:
                    deadline, rounds = now + _STRETCH, 0
            has_worked = self._advance(now)
            self._mirror.end_doubts(time.monotonic())
            rounds += has_worked
            self._receive(0 if has_worked else _IDLE)
            if now - reported > _REPORT_EVERY:
                yield self._write(last=False)
                reported = time.time()

    def finish(self) -> Report:
        self._mirror.close()
        return self._write(last=True)

    def _advance(self, now: float) -> bool:
        """Compare what is due, and tell whether there was anything."""
        group, mirrored = self._schedule.due(now if self._is_open else float("inf"))
        if group and mirrored:
            self._mirror.compare(group)
        elif group:
            self._mirror.pass_over(group[0])
        if self._has_calls:
            idle_up_to = self._sent_up_to if self._schedule else now - _DELAY_WITH_CALLS
            self._sent_up_to = group[0].at if group else idle_up_to
            self._mirror.judge_late_calls(self._sent_up_to)
        return bool(group)

    def _receive(self, seconds: float) -> None:
        schedule = self._schedule
        if not self._is_open or len(schedule) >= _SCHEDULED or schedule.bytes >= _SCHEDULED_BYTES:
            time.sleep(seconds)
            return
        if self._pipe.poll(seconds):
            try:
                batch: Batch = self._pipe.recv()
            except (EOFError, OSError):  # the front was killed
                batch = Batch(is_last=True)
            with self._mirror.lock:
                self._take(batch)

    def _take(self, batch: Batch) -> None:
        self._is_open = not batch.is_last
        for call in batch.calls:
            self._mirror.calls.add(call)
        for exchanges, mirrored in ((batch.mirrored, True), (batch.unmirrored, False)):
            for exchange in exchanges:
                if self._options.keep_host and (host := header(exchange.request.headers, "host")):
                    exchange = replace(exchange, origin=f"http://{host.lower()}")
                with contextlib.suppress(InputError):  # too large to unpack
                    self.examples.personal.note(exchange)
                if mirrored or not is_read(exchange):
                    self._mirror.calls.claim_calls(exchange)
                    self._schedule.add(exchange, mirrored=mirrored)
        for (outcome, request, why), number in batch.skips.items():
            self._counts.skip(outcome, request, why, number)

    def _write(self, *, last: bool) -> Report:
        with self._mirror.lock:
            data = copy.deepcopy(self._counts.data)
            data["differences"] = dict(self.examples.differences)
            problems = list(self.examples.problems)
            if outage := self._mirror.outage:
                problems.append(f"The replica stopped answering: it {outage}.")
            report = shadow.report(self.examples.tally, data, problems)
            report["replicas"] = [self._replica]
            # With no samples, since those would be live data.
            report["allowances"] = allowances_of(self._sessions.judge, self._settings)
        try:
            files.write(self._options.reports, report, last=last)
        except InputError as error:
            report["problems"].append(str(error))
        return report
