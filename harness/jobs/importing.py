"""Turn other tools' files into cassettes: filter, split, redact, and look for conflicts."""

import hashlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from harness.formats.coding import content_of
from harness.importers import detect
from harness.importers.source import Run, Source
from harness.model.cassette import Cassette, Exchange
from harness.model.errors import InputError
from harness.model.http import header
from harness.model.rules import on_route
from harness.model.settings import Settings
from harness.proxy.record.recorder import asks_for_reset
from harness.secrets.names import looks_secret
from harness.services.oracle import is_refusal
from harness.storage import cassettes
from harness.storage.files import display
from harness.storage.folder_secrets import FolderSecrets
from harness.storage.message_parts import NO_ORIGIN

_WHO_ASKS = ("authorization", "cookie", "accept")


@dataclass
class Importer:
    """Reads and checks every file before it writes anything."""

    out: Path
    settings: Settings
    host: str = ""
    paths: Sequence[str] = ()
    planned: dict[Path, Cassette] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self._secrets = FolderSecrets(self.settings, self.out)
        self.redactor = self._secrets.redactor
        # The files of single steps, by the scenario that they are part of.
        self._steps: dict[Path, list[tuple[Run, Path]]] = {}

    def add(self, path: Path, source: Source) -> None:
        try:
            runs = detect.read_file(path, source)
            if runs and runs[0].part_of:
                self._steps.setdefault(runs[0].part_of, []).append((runs[0], path))
            else:
                self._plan(runs, path, source)
        except InputError as error:
            if str(error).startswith(source.name):
                raise
            raise InputError(f"{source.name}: {error}") from None

    def join_steps(self) -> Iterator[Source]:
        """Plan the scenarios that came as a file for each step. Call it after the last `add`."""
        for folder, steps in self._steps.items():
            runs = sorted((run for run, _ in steps), key=lambda run: run.at)
            joined = replace(runs[0], exchanges=[each for run in runs for each in run.exchanges])
            path = folder if len(steps) > 1 else steps[0][1]
            self._plan([joined], path, source := Source(display(path)))
            yield source

    def _plan(self, runs: list[Run], path: Path, source: Source) -> None:
        self._check_hosts(runs, source)
        scenarios = [part for run in runs for part in self._split(run, source)]
        if not scenarios:
            why = "".join(f"; {n} {remark}" for remark, n in source.remarks.items())
            raise InputError(
                f"{source.name}: no exchange is left to import{why}. Check --host and --path."
            )
        for run in scenarios:
            # A log's scenario names are its own, so each log gets a folder.
            folder = self.out / cassettes.slug(path.stem) if run.name else self.out
            stem = cassettes.slug(run.name or path.stem)
            names = (f"{stem}-{n}" if n > 1 else stem for n in range(1, len(self.planned) + 2))
            target = next(t for name in names if (t := folder / f"{name}.yaml") not in self.planned)
            issued, redact = set[str](), self.redactor.redact
            steps = run.exchanges
            for index, exchange in enumerate(steps):
                steps[index] = redact(exchange, issued, placeholders=run.placeholders)
            origin = run.source | {"file": run.source.get("file", path.name)}
            self.planned[target] = Cassette(display(target), tuple(steps), run.about, origin)

    def _check_hosts(self, runs: list[Run], source: Source) -> None:
        hosts = sorted({_host(exchange) for run in runs for exchange in run.exchanges})
        if len(hosts) > 1 and not self.host:
            raise InputError(
                f"{source.name}: it holds several hosts ({', '.join(hosts[:20])}). "
                "Which is the service? Name it with --host."
            )
        if self.host and hosts and not any(map(self._wanted_host, hosts)):
            raise InputError(
                f"{source.name}: nothing for --host {self.host}. It holds {', '.join(hosts[:20])}."
            )

    def _wanted_host(self, host: str) -> bool:
        wanted = self.host.lower().rpartition("://")[2].rstrip("/")
        is_unnamed = NO_ORIGIN.endswith(f"//{host}")  # as in a log that has only paths
        return is_unnamed or wanted in ("", host, host.rpartition(":")[0])

    def _split(self, run: Run, source: Source) -> Iterator[Run]:
        part = replace(run, exchanges=[])
        for exchange in run.exchanges:
            request = exchange.request
            is_reset = asks_for_reset(self.settings, request) and exchange.answer.status < 300
            if not self._wanted_host(_host(exchange)):
                source.note("skipped: another host")
            elif is_reset and not run.name:
                yield from [part] if part.exchanges else []
                part = replace(run, exchanges=[])
            elif self.paths and not any(
                request.path.startswith(p) or on_route(p, request) for p in self.paths
            ):
                source.note("skipped: another path")
            elif self.settings.skips(request):
                source.note("skipped: a route of the setting `skip`")
            elif is_refusal(self.settings.refusal, exchange.answer):
                source.note("skipped: a gateway's refusal (see the `refusal` setting)")
            else:
                part.exchanges.append(exchange)
        yield from [part] if part.exchanges else []
        run.exchanges = []

    def write(self, overwrite: bool) -> None:
        existing = [path for path in self.planned if path.exists()]
        if existing and not overwrite:
            raise InputError(f"{display(existing[0])} exists. Pass --overwrite, or another --out.")
        for path, cassette in self.planned.items():
            self.planned[path] = self._with_clean_labels(self.redactor.sweep(cassette))
            cassettes.save(path, self.planned[path])
        self._secrets.keep(self.redactor.needed)

    def _with_clean_labels(self, cassette: Cassette) -> Cassette:
        scrub = self.redactor.vault.scrub_text
        source = {k: "…" if looks_secret(k) else scrub(v) for k, v in cassette.source.items()}
        return replace(cassette, about=scrub(cassette.about), source=source)

    def conflicts(self) -> Iterator[str]:
        """Say where two recordings give different answers to the same run of requests."""
        seen: dict[bytes, tuple[bytes, str]] = {}
        for cassette in self.planned.values():
            history = hashlib.sha256()
            for step, exchange in enumerate(cassette.exchanges, 1):
                request, answer = exchange.request, exchange.answer
                who = [header(request.headers, name) for name in _WHO_ASKS]
                history.update(repr((request.method, request.target, who, request.body)).encode())
                if exchange.fidelity == "no-body":
                    continue
                content = content_of(answer.headers, answer.body)
                told = hashlib.sha256(b"%d " % answer.status + content).digest()
                other, name = seen.setdefault(history.digest(), (told, cassette.name))
                if other != told:
                    both = f"{name} and {cassette.name}"
                    yield f"{both} give different answers to the same requests, at step {step}"
                    break


def _host(exchange: Exchange) -> str:
    return exchange.origin.partition("://")[2]
