"""Add up the gate's results and write its reports, in the only process or xdist's controller."""

import re
from collections.abc import Generator
from pathlib import Path
from typing import Any

import pytest

from harness.engine.results import account_of_unrun
from harness.model.account import Unchecked
from harness.model.cassette import Cassette, Exchange
from harness.model.errors import HarnessError
from harness.model.http import NO_ANSWER, Request
from harness.model.visible import printable
from harness.plugin.items import Shown
from harness.plugin.plan import Plan
from harness.registry import load_failures
from harness.report import baseline, files, sentences, terminal
from harness.report.curl import shell_path
from harness.report.data import Report, Spec
from harness.report.tally import Tally
from harness.storage import cassettes, review_file
from harness.storage.files import display
from harness.storage.review_file import Reviewed, ReviewFile

_SHOWN = 10  # failures printed in full
_UNREADABLE = Cassette("", (Exchange(Request("(unreadable", "cassette)"), NO_ANSWER),))


class Reporter:
    def __init__(
        self, plan: Plan, folder: Path, old: Report | None, known: baseline.Known | None
    ) -> None:
        self._plan, self._folder, self._baseline, self._known = plan, folder, old, known
        self._tally = Tally()
        self._names: dict[str, str] = {}  # node id -> cassette, for those that failed
        self._suites: dict[str, str] = {}  # a finding -> the first suite that made it
        self._problems: list[str] = []
        self._needs_fallback: dict[str, str] = {}  # a cassette -> its first route that does
        for settings in set(plan.cassettes.values()):
            if settings.migrated is not None:
                self._tally.note_migrated(map(printable, settings.migrated))
        self._reviewed: dict[str, Reviewed] = {}
        self._report: Report | None = None

    def pytest_collection_finish(self) -> None:
        files.warm_up()

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        payload = report.__dict__.pop("oracle", False)
        if str(report.outcome) == "rerun":
            return
        if payload and "suite" in payload:
            self._tally.suites.append(payload["suite"])
            if findings := payload["suite"]["findings"]:
                same = re.sub(r"\d+|, given .*", "", findings[0].partition("\n")[0])
                self._names[report.nodeid] = report.nodeid
                self._suites.setdefault(same, report.nodeid)
        elif payload and "needs_fallback" in payload:
            self._needs_fallback[payload["needs_fallback"]] = payload["route"]
        elif payload:
            result = payload["cassette"]
            self._tally.add(result)
            if result["reviews"] or result["stale"]:
                reviewed = Reviewed(reviews=result["reviews"], stale=result["stale"])
                self._reviewed[payload["path"]] = reviewed
            if report.failed:
                self._names[report.nodeid] = result["name"]
        elif report.failed and (payload is None or str(report.when) == "???"):
            self._problems.append(f"{printable(report.nodeid)} crashed before it had a result.")

    def pytest_sessionfinish(self, session: pytest.Session, exitstatus: int) -> None:
        plan, problems = self._plan, self._problems
        left = len(plan.cassettes) - len(self._tally.scenarios)
        due = left - len(self._needs_fallback) - len(plan.cassettes.keys() - plan.on_route)
        if exitstatus not in (0, 1, 5) or (due > 0 and (session.shouldfail or session.shouldstop)):
            not_run = sentences.count(due, "cassette")
            problems.append(f"The run stopped early, with {not_run} not run.")
        if left > 0:
            self._add_not_run(Unchecked.STOPPED if problems else Unchecked.NOT_SELECTED)
        spec, unseen = self._spec(), self._unseen()
        problems += spec["problems"] if spec else []
        report = self._report = self._tally.report(problems=problems)
        if spec:
            report["spec"] = spec
            # Those mismatches fail the gate by themselves.
            if failing := [rule["id"] for rule in spec["rules"] if rule["failing"]]:
                rules = sentences.count(len(failing), "rule")
                note = f"The replica fails the evidence for {rules} of the specification."
                report["notes"].append(note)
        if needs := [f"{k} (`{route}`)" for k, route in sorted(self._needs_fallback.items())]:
            report["notes"].append(
                f"Left out for lack of a fallback: {sentences.first_of(needs, 5)}."
            )
        if unseen:
            report["unseen"] = unseen
        if plan.shard:
            report["shard"] = plan.shard
        if self._baseline:
            baseline.label(report, self._baseline)
        if self._known is not None:
            baseline.tolerate(report, self._known, exact=True)
        try:
            self._keep_for_review(report, whole=left <= 0 and not plan.route)
            files.write(self._folder, report)
        except HarnessError as error:
            report["passed"] = False
            report["problems"].append(str(error))
        if not report["passed"] and session.exitstatus == pytest.ExitCode.OK:
            session.exitstatus = pytest.ExitCode.TESTS_FAILED

    def _add_not_run(self, reason: Unchecked) -> None:
        """Read the cassettes that gave no result, so that the account holds their items too."""
        ran = {scenario["name"] for scenario in self._tally.scenarios}
        for path, settings in self._plan.cassettes.items():
            if (name := printable(display(path))) not in ran:
                try:
                    cassette = cassettes.load(path)
                except HarnessError:  # its own run says why
                    cassette = _UNREADABLE
                why = Unchecked.NO_FALLBACK if name in self._needs_fallback else reason
                why = why if path in self._plan.on_route else Unchecked.OTHER_ROUTE
                self._tally.add_not_run(name, account_of_unrun(cassette, settings, why))

    def _keep_for_review(self, report: Report, *, whole: bool) -> None:
        if self._reviewed or sentences.idle_acceptances(report):
            paths = [display(path) for path in self._plan.cassettes]
            review = ReviewFile(
                format=review_file.FORMAT,
                fingerprint=review_file.fingerprint(paths),
                paths=paths,
                whole=whole and not report["summary"]["errors"],
                cassettes=self._reviewed,
                accepted={},
                ruled={},
            )
            review_file.save(self._folder, review)
            report["accept"] = f"harness accept {shell_path(display(self._folder))}"

    def _unseen(self) -> list[str]:
        lines: list[str] = []
        for document, paths in self._plan.documented.items():
            from harness.jobs.openapi_gaps import unseen_in

            try:
                recorded = (each for path in paths for each in cassettes.load(path).exchanges)
                lines += map(str, unseen_in(Path(document), (each.request for each in recorded)))
            except HarnessError as error:
                self._problems.append(printable(str(error)))
        return lines

    def _spec(self) -> Spec | None:
        if not self._plan.specs:
            return None
        from harness.jobs.spec import Rulebook

        specs = []
        try:
            for rulebook in (Rulebook(Path(path)) for path in self._plan.specs):
                paths = (path.resolve() for path in self._plan.cassettes)
                if any(path.is_relative_to(rulebook.folder) for path in paths):
                    specs.append(rulebook.evaluate(self._tally.scenarios))
        except HarnessError as error:
            self._problems.append(printable(str(error)))
        for other in specs[1:]:
            specs[0]["rules"] += other["rules"]
            specs[0]["problems"] += other["problems"]
            specs[0]["exchanges"] += other["exchanges"]
            specs[0]["uncited"] += other["uncited"]
        return specs[0] if specs else None

    @pytest.hookimpl(wrapper=True, tryfirst=True)
    def pytest_terminal_summary(self, terminalreporter: Any) -> Generator[None, None, None]:
        """Print one failure for each cause. The counts and JUnit XML keep them all."""
        report, stats = self._report, terminalreporter.stats
        if report is None:
            return (yield)
        failed = stats.get("failed", [])
        examples = [report["examples"][cause["keys"][0]]["cassette"] for cause in report["causes"]]
        wanted = {*examples[:_SHOWN], *(names[0] for _, names in sentences.errors(report)[:_SHOWN])}
        wanted.update(list(self._suites.values())[:_SHOWN])
        if failed:
            names = self._names
            kept = [f for f in failed if f.nodeid not in names or names[f.nodeid] in wanted]
            stats["failed"] = kept or failed[:_SHOWN]
        for failure in stats.get("failed", []):
            if failure.nodeid in self._names and isinstance(failure.longrepr, str):
                one_line = terminalreporter.config.getoption("tbstyle") == "line"
                failure.longrepr = Shown(failure.longrepr, one_line=one_line)
        hidden = len(failed) - len(stats.get("failed", []))
        try:
            yield
        finally:
            if failed:
                stats["failed"] = failed
        terminalreporter.section("oracle")
        if hidden:
            terminalreporter.line(f"Not printed above: {sentences.count(hidden, 'more failure')}.")
        for broken in load_failures():
            terminalreporter.line(printable(f"Warning: {broken}"), yellow=True)
        is_whole = self._plan.is_whole and not (report["not_run"] or self._plan.shard)
        verbose = terminalreporter.verbosity > 0
        *lines, verdict = terminal.summary(report, verbose=verbose, is_whole=is_whole)
        for line in [*lines, f"Report: {printable(display(self._folder / 'index.html'))}"]:
            terminalreporter.line(line)
        terminalreporter.line(verdict, bold=True, green=report["passed"], red=not report["passed"])
        return None
