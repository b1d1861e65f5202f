"""Collect and replay the gate's cassettes, in the only process or in each of xdist's workers."""

import contextlib
import gc
import re
from collections import Counter
from collections.abc import Generator, Iterator, Mapping
from functools import partial
from itertools import takewhile
from pathlib import Path
from typing import Any

import pytest

from harness.compare.fractions import restored
from harness.engine.replay import Replay
from harness.engine.replay_hooks import AcrossScenarios
from harness.engine.results import ResultBuilder, result_of_unrun
from harness.model import account
from harness.model.cassette import Cassette
from harness.model.errors import HarnessError, InputError
from harness.model.http import shown_route
from harness.model.migration import focus_on, needs_fallback
from harness.model.results import Result
from harness.model.settings import Settings
from harness.model.visible import printable
from harness.plugin.items import GateItem, Verdict
from harness.plugin.plan import Plan
from harness.report import baseline, terminal
from harness.report.data import miss_of
from harness.secrets.configured import named_secrets
from harness.secrets.names import looks_secret
from harness.secrets.vault import Vault
from harness.services.replicas import Replicas
from harness.services.service import Service
from harness.storage import cassettes
from harness.storage.files import display
from harness.storage.settings import variables_of

_PHASES = ("protocol", "setup", "call", "teardown")
_COPIES = "oracle-worker-"  # begins the name of the folder with a worker's copies of the state


class _NeedsFallbackError(Exception):
    """A scenario has this route, which is not migrated, and no fallback is named."""


def _without_secrets(text: str, settings: Settings, variables: Mapping[str, str]) -> str:
    """Remove secrets from text that quotes the replica's command or URL."""
    if settings.app and not settings.has_fallback:
        return text
    without_login = re.sub(r"(?<=://)[^/\s]*@", "", text)
    commands = f"{settings.command} {settings.fallback.command}"
    inline = {k: v for k, v in re.findall(r"(\w+)=([^\s'\"$]+)", commands) if looks_secret(k)}
    return Vault(inline | named_secrets(settings, variables)).scrub_text(without_login)


def _has_other_hooks(config: pytest.Config) -> bool:
    """Tell whether another plugin hooks into each item, so that none may start early."""
    hooks = (getattr(config.hook, f"pytest_runtest_{phase}") for phase in _PHASES)
    modules = (each.function.__module__ for hook in hooks for each in hook.get_hookimpls())
    return any(module != __name__ and not module.startswith("_pytest.") for module in modules)


def _only_lacks_zeros(result: Result) -> bool:
    """Tell whether all that differs is times whose fractions may be short by chance."""
    found = [each for mismatch in result["mismatches"] for each in mismatch["differences"]]
    pairs = ((x.get("oracle", "").strip('"'), x.get("replica", "").strip('"')) for x in found)
    is_all_shown = not result["error"] and {each.get("count") for each in found} == {1}
    return is_all_shown and all(restored(a, b) != b for a, b in pairs)


def _use_own_copies(config: pytest.Config, plan: Plan) -> dict[Settings, Settings]:
    """Point the plan at this worker's copies of the state, and return each one's original."""
    import tempfile

    from harness.services.own_copies import with_own_copies

    folder = tempfile.TemporaryDirectory(prefix=_COPIES)
    config.add_cleanup(folder.cleanup)
    own = {each: with_own_copies(each, Path(folder.name)) for each in set(plan.cassettes.values())}
    plan.cassettes = {path: own[settings] for path, settings in plan.cassettes.items()}
    return {copy: original for original, copy in own.items() if copy is not original}


class ItemRunner:
    def __init__(
        self, config: pytest.Config, plan: Plan, replicas: Replicas, known: baseline.Known
    ) -> None:
        self._plan, self._replicas, self._known = plan, replicas, known
        worker = getattr(config, "workerinput", {})
        self._scattered = worker.get("oracle_remote") and worker["workercount"] > 1
        self._originals = _use_own_copies(config, plan) if worker else {}
        all_settings = {*plan.cassettes.values(), *self._originals.values()}
        self._variables = {each: variables_of(each) for each in all_settings}
        self._loaded: dict[Path, Cassette] = {}
        self._next: pytest.Item | None = None
        self._sampled: Counter[str] = Counter()
        self._begun: dict[Path, ResultBuilder] = {}  # one at most
        self._has_other_hooks, self._hooks = False, AcrossScenarios()

    @pytest.hookimpl(wrapper=True, trylast=True)
    def pytest_make_collect_report(
        self, collector: pytest.Collector
    ) -> Generator[None, pytest.CollectReport, pytest.CollectReport]:
        report = yield
        if isinstance(collector, pytest.Session):
            chosen = (x for x in self._items(collector) if self._plan.selects(x.path, x.leaf))
            report.result = [*chosen, *report.result]
        return report

    def _items(self, session: pytest.Session) -> Iterator[GateItem]:
        for path, settings in self._plan.cassettes.items():
            if path not in self._plan.on_route:
                continue
            replay = partial(self._replay, path, settings)
            item = GateItem.make(session, path.parent, path.name, replay)
            item.cassette = path
            yield item
        if self._plan.races:
            from harness.plugin.races import race_items

            yield from race_items(session, self._plan, self._service)
        if self._plan.suites:
            from harness.plugin.suites import suite_items

            yield from suite_items(session, self._plan, self._service)

    def pytest_collection_finish(self, session: pytest.Session) -> None:
        self._has_other_hooks = _has_other_hooks(session.config)
        mine = [item for item in session.items if isinstance(item, GateItem)]
        if len(mine) == len(session.items):
            gc.freeze()  # all that exists now stays, so the collector need not keep visiting it
        paths = [item.cassette for item in mine if item.cassette]
        # A worker cannot know which cassettes it will be given.
        if paths and not hasattr(session.config, "workerinput"):
            with contextlib.suppress(HarnessError):
                first = self._replicas.get(self._plan.cassettes[paths[0]])
                for path in takewhile(lambda _: first.is_booting(), paths):
                    self._loaded[path] = cassettes.load(path)

    def _service(self, settings: Settings) -> Service:
        if settings.url and self._scattered:
            raise InputError(
                "workers on several machines cannot take turns at one replica given by URL. "
                "Let each start its own (--replica=module:app or "
                "--replica-command), or use one worker."
            )
        return self._replicas.get(settings)

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtest_protocol(self, nextitem: pytest.Item | None) -> None:
        self._next = nextitem

    def _load(self, path: Path) -> Cassette:
        return self._loaded.pop(path, None) or cassettes.load(path)

    def _builder(self, cassette: Cassette, settings: Settings) -> ResultBuilder:
        variables, service = self._variables[settings], self._service(settings)
        route = self._plan.route
        focus = focus_on(route, cassette.exchanges, settings) if route else None
        steps = focus.last if focus else None
        if lacking := needs_fallback(cassette.exchanges[:steps], settings):
            raise _NeedsFallbackError(
                shown_route(lacking[0].request.method, lacking[0].request.path)
            )
        run = Replay(
            cassette, settings, variables, service, self._hooks, may_pipeline=True, steps=steps
        )
        return ResultBuilder(run, for_review=True, focus=focus, sampled=self._sampled)

    def _result(self, path: Path, settings: Settings) -> Result:
        cassette, builder, self._begun = Cassette(display(path), ()), self._begun.get(path), {}
        try:
            builder = builder or self._builder(cassette := self._load(path), settings)
        except HarnessError as error:
            return result_of_unrun(cassette, settings, error)
        builder.replay()
        return builder.close()

    def _begin_next(self, settings: Settings) -> None:
        """Give the replica its next requests, so that it works while pytest reports this item."""
        item = self._next
        if not isinstance(item, GateItem) or item.cassette is None or item.own_markers:
            return
        is_alike = self._plan.cassettes[item.cassette] is settings
        is_alone = settings.app and settings.reset.request and not settings.shares_something
        is_alone = is_alone and not settings.max_slowdown
        if is_alike and is_alone and not (settings.calls or self._has_other_hooks):
            with contextlib.suppress(
                HarnessError, _NeedsFallbackError
            ):  # its own turn reports that
                self._begun = {item.cassette: self._builder(self._load(item.cassette), settings)}
                self._begun[item.cassette].replay(steps=1)

    def _replay(self, path: Path, settings: Settings, item: GateItem) -> None:
        try:
            variables, result = self._variables[settings], self._result(path, settings)
        except _NeedsFallbackError as error:
            item.payload = {"needs_fallback": printable(display(path)), "route": str(error)}
            pytest.skip(f"`{error}` is not migrated; --oracle-fallback would serve it")
        if settings in self._originals and _COPIES in str(result["mismatches"]):
            # The service shows or stores its path, which is only right in the original place.
            self._replay(path, self._originals[settings], item)
            return
        if _only_lacks_zeros(result):  # chance does not come twice, and another precision does
            again = self._result(path, settings)
            result = result if again["error"] or account.fails(again["account"]) else again
        item.payload = {"cassette": result, "path": display(path)}
        result["replica"] = _without_secrets(result["replica"], settings, variables)
        if result["error"] or account.fails(result["account"]):
            result["rerun"] = _without_secrets(self._plan.rerun(path), settings, variables)
            if self._is_known(path, settings, result):
                pytest.xfail("these exchanges fail in the baseline too")
            raise Verdict(terminal.failure(result))
        if settings.max_slowdown:
            self._check_speed(path, settings, result)
        self._begin_next(settings)

    def _check_speed(self, path: Path, settings: Settings, result: Result) -> None:
        from harness.engine.speed import slow_routes

        variables, cassette = self._variables[settings], cassettes.load(path)
        try:
            run = Replay(cassette, settings, variables, self._service(settings))
            result["slow"], result["untimed"] = slow_routes(run, self._service(settings), result)
        except HarnessError as error:
            result["slow"] = [printable(f"Its speed could not be measured again: {error}.")]
        if result["slow"]:
            result["rerun"] = _without_secrets(self._plan.rerun(path), settings, variables)
            lines = [f"cassette {result['name']}", *result["slow"], f"rerun: {result['rerun']}"]
            raise Verdict("\n".join(lines))

    def _is_known(self, path: Path, settings: Settings, result: Result) -> bool:
        """Tell whether the baseline has all that fails. A wrong value counts if it is steady."""
        if result["error"] or any(map(account.is_left_open, result["account"])):
            return False

        def worsenings() -> set[str]:
            misses = list(map(miss_of, result["mismatches"]))
            return baseline.worsenings(self._known.get(result["name"], {}), misses, exact=True)

        if worsenings() == {baseline.OTHER_VALUE}:
            again = self._result(path, settings)
            baseline.keep_steady_values(result["mismatches"], again["mismatches"])
        return not worsenings()

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_makereport(
        self, item: pytest.Item, call: pytest.CallInfo[None]
    ) -> Generator[None, Any, Any]:
        report = yield
        if call.when == "call" and isinstance(item, GateItem):
            report.oracle, item.payload = item.payload, None
        return report
