"""`harness shadow`: pass live traffic to the oracle, and compare the replica behind it."""

import contextlib
import gc
import multiprocessing
import sys
import threading
import time
from argparse import Namespace
from ctypes import c_int
from dataclasses import replace
from importlib.util import find_spec
from multiprocessing.connection import Connection

from harness.cli.console import say, status_line, warn
from harness.cli.session import finder, oracle_for
from harness.cli.signals import StopSignal
from harness.model.errors import HarnessError, InputError, ServiceError
from harness.model.options import is_route
from harness.model.reset import NO_RESET
from harness.model.settings import Settings, Side
from harness.proxy.relay import Relay
from harness.proxy.shadow.front import Front, Outbox, Policy
from harness.proxy.shadow.worker import ENDING, HURRYING, RUNNING, Options, Worker
from harness.report import shadow, terminal
from harness.report.data import Report
from harness.report.needed_variables import closing_lines
from harness.report.sentences import count
from harness.report.tally import NOTHING_COMPARED
from harness.storage import report_folder
from harness.storage.files import check_writable, display
from harness.transports.cpu_cores import keep_to_one_core
from harness.transports.endpoint import Endpoint
from harness.transports.http1.server import Proxy

_LOG_EVERY = 30  # seconds between lines of progress, where they cannot be rewritten
_ROUTES_SHOWN = 20


def run(arguments: Namespace) -> int:
    settings = replace(finder(arguments).for_folder(arguments.out), reset=NO_RESET, state=())
    settings = replace(settings, fallback=Side())  # the live oracle serves the other routes
    _check(arguments, settings)
    for folder in (arguments.out, arguments.report):
        check_writable(folder)
    report_folder.clear(arguments.report)
    of_oracle, of_replica = _sides(arguments, settings)
    context = multiprocessing.get_context("fork")
    (ours, theirs), phase = context.Pipe(), context.RawValue(c_int, RUNNING)
    ending = StopSignal(hurry=lambda: setattr(phase, "value", HURRYING))
    gc.freeze()  # what is loaded stays, so the collector need not keep visiting it
    worker = context.Process(target=_compare, args=(arguments, of_replica, theirs, ours, phase))
    worker.start()
    theirs.close()
    try:
        with contextlib.suppress(EOFError):
            if problem := ours.recv():
                raise InputError(problem)
            _serve(arguments, of_oracle, ours, ending, phase)
    finally:
        ours.close()
        worker.join()
    return worker.exitcode if worker.exitcode in (0, 1) else 2


def _check(arguments: Namespace, settings: Settings) -> None:
    if not all(map(is_route, arguments.mirror)):
        raise InputError("--mirror takes a route with no query, such as 'POST /search/*'.")
    if settings.migrated is not None and (arguments.writes or arguments.mirror):
        warn("Warning: if both sides use one database, each mirrored write is made twice.")
    if arguments.metrics_port and not find_spec("prometheus_client"):
        raise InputError(
            "--metrics-port needs the extra `metrics`. Install pytest-oracle[metrics]."
        )
    if arguments.upstream and Endpoint(arguments.upstream).is_at(settings.url):
        raise InputError("the replica's address is the oracle's. Name the rewrite with --replica.")


def _sides(arguments: Namespace, settings: Settings) -> tuple[Settings, Settings]:
    """Return each side's settings, with stand-ins of its own: only the oracle's pass a call on."""
    of_oracle, of_replica = [], []
    for provider in settings.calls:
        oracle_port = 0 if arguments.upstream_command and provider.env else provider.port
        replica_port = provider.replica_port or (0 if oracle_port else provider.port)
        is_told = provider.env and not settings.url  # the replica learns its port from a variable
        replica_port = 0 if is_told else replica_port
        if replica_port == oracle_port != 0 or not (replica_port or is_told):
            raise InputError(
                f"[calls.{provider.name}] needs a `replica_port` of its own, for the replica to "
                "call. At the oracle's `port`, its calls would reach the real service."
            )
        of_oracle.append(replace(provider, port=oracle_port))
        of_replica.append(replace(provider, port=replica_port))
    # The requests are the clients' own, so the settings' quota is not applied to them.
    patient = replace(settings, timeout=arguments.timeout, start_timeout=settings.patience)
    patient = replace(patient, rate=arguments.rate or 0, daily=arguments.daily or 0)
    return replace(patient, calls=tuple(of_oracle)), replace(settings, calls=tuple(of_replica))


def _serve(
    arguments: Namespace, settings: Settings, pipe: Connection, ending: StopSignal, phase: c_int
) -> None:
    policy = Policy(arguments.writes, arguments.mirror, arguments.sample, arguments.queue)
    with oracle_for(arguments, settings, quiet=True) as oracle, oracle.scenario(settings):
        oracle.is_counted = bool(settings.rate or settings.daily)
        translates = not arguments.keep_host
        relay = Relay(oracle, arguments.timeout, settings.keep_bytes, False, translates)
        origin, outbox = oracle.origin, Outbox(pipe, policy.queue)
        if arguments.keep_host:
            oracle.endpoint.host = ""
        front = Front(relay, settings, policy, outbox, warn)
        proxy = Proxy(arguments.listen, arguments.port, front.serve)
        proxy.takes_any_size, proxy.grpc_handler, proxy.warn = True, front.serve_grpc, warn
        keep_to_one_core(proxy.server_address[1])
        sender = threading.Thread(target=outbox.run, daemon=True)
        sender.start()
        proxy.start()
        say(f"Shadowing {origin}. Point your client at {proxy.origin}; Ctrl-C ends.")
        for name in (each.name for each in settings.calls if not each.url):
            warn(f"Warning: [calls.{name}] has no `url`, so what the oracle sends reaches nobody.")
        ending.wait()
        phase.value = max(phase.value, ENDING)
        proxy.stop()
        relay.stopping.set()
        proxy.drain(arguments.timeout)
        outbox.close()
        sender.join()


def _compare(
    arguments: Namespace, settings: Settings, pipe: Connection, other: Connection, phase: c_int
) -> None:
    """Compare, in the second process. Signals only set a flag here, so it ends after the proxy."""
    other.close()
    out, reports = arguments.out, arguments.report
    options = Options(out, reports, arguments.links, arguments.keep_matches, arguments.keep_host)
    status = 2
    try:
        with Worker(settings, options, pipe) as worker:
            progress = _Progress(arguments)
            pipe.send("")
            for report in worker.run(phase):
                progress.show(report)
            report = worker.finish()
        status = shadow.exit_status(report)
        if phase.value != RUNNING:
            with contextlib.suppress(OSError):  # the terminal is gone
                _summarise(report, worker, settings, arguments)
    except ServiceError as error:
        pipe.send(f"the replica {error}. {error.log[-300:]}")
    except HarnessError as error:
        pipe.send(str(error))
    except Exception as error:
        warn(f"Comparing has stopped ({type(error).__name__}). Clients are still served.")
    sys.exit(status)


class _Progress:
    def __init__(self, arguments: Namespace) -> None:
        self._metrics, self._said = None, set[str]()
        self._line, self._shown_at = "", 0.0
        if arguments.metrics_port:
            from harness.report.metrics import Metrics

            self._metrics = Metrics(arguments.listen, arguments.metrics_port)

    def show(self, report: Report) -> None:
        if self._metrics:
            self._metrics.report = report
        if not report["shadow"]["routes"]:
            return
        news = [f"New cause: {cause['title']}" for cause in report["causes"]]
        for line in (*news, *(p for p in report["problems"] if p != NOTHING_COMPARED)):
            if line not in self._said:
                self._said.add(line)
                warn(line)
        line = shadow.progress(report["shadow"])
        is_due = time.monotonic() > self._shown_at + _LOG_EVERY
        if sys.stderr.isatty() or (line != self._line and is_due):
            self._line, self._shown_at = line, time.monotonic()
            status_line(line)


def _summarise(report: Report, worker: Worker, settings: Settings, arguments: Namespace) -> None:
    examples = worker.examples
    status_line("")
    say(*shadow.table(report["shadow"], _ROUTES_SHOWN))
    if examples.written:
        say(f"Wrote {count(examples.written, 'cassette')} to {display(arguments.out)}.")
        say(*closing_lines(examples.redactor, settings.secrets_file))
    say(f"Report: {display(arguments.report / 'index.html')}")
    say(*terminal.summary(report, examples=True))
