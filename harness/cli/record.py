"""`harness record`: record a service through a reverse proxy."""

import contextlib
import gc
import math
import threading
from argparse import Namespace
from collections.abc import Callable
from dataclasses import replace
from functools import cache, lru_cache, partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from harness.cli.console import say, warn
from harness.cli.session import finder, oracle_for, use_secrets_file
from harness.cli.signals import StopSignal
from harness.formats.addresses import Swap
from harness.model.errors import HarnessError, InputError, QuotaError
from harness.model.http import Request
from harness.model.settings import SETTLE, Settings
from harness.proxy.forwarding import named_origin
from harness.proxy.record.effect_watcher import EffectWatcher
from harness.proxy.record.mailbox import Mailbox
from harness.proxy.record.recorder import Recorder
from harness.proxy.relay import ProxiedExchange, Relay
from harness.report.needed_variables import closing_lines, wrote_line
from harness.report.sentences import count
from harness.report.suspects import suspect_lines
from harness.secrets.suspects import suspects_in
from harness.services import signing
from harness.services.oracle import ThrottledError, UnansweredError
from harness.services.signing import Signer
from harness.storage import cassettes
from harness.storage.files import check_writable, display
from harness.storage.settings import FILE
from harness.storage.settings_writer import add_settings
from harness.transports import certificate, extras
from harness.transports.endpoint import address_of
from harness.transports.http1.server import Client, Proxy, own_answer

if TYPE_CHECKING:
    from harness.proxy.record.grpc_calls import GrpcRecording

_DRAIN = 10.0  # seconds that the end waits for requests under way
_HEADROOM = 3  # times the slowest recorded answer, for a replay's timeout
_LAG_HEADROOM = 1.5  # times the longest lag, for `settle`
_warn_once = lru_cache(warn)


def run(arguments: Namespace) -> int:
    out, settings = arguments.out, _prepared(arguments)
    patient = replace(settings, timeout=arguments.timeout, start_timeout=settings.patience)
    with oracle_for(arguments, patient) as oracle, contextlib.closing(Mailbox(say)) as mailbox:
        recorder = Recorder(
            oracle, patient, out, arguments.overwrite, warn=warn, show_call=mailbox.show
        )
        recorder.prepare_oracle()
        warnings = recorder.check_databases()
        relay = Relay(
            oracle,
            arguments.timeout,
            settings.keep_bytes,
            signer=Signer(settings),
            notes_streams=True,
        )
        proxy = Proxy(arguments.listen, arguments.port, partial(_serve, recorder, relay))
        proxy.warn, proxy.grpc_handler = _warn_once, _grpc_handler(recorder, relay, settings, out)
        with contextlib.suppress(InputError):  # a client must trust it before it first connects
            certificate.authority_file()
        mailbox.links, ending = Swap(oracle.origin, proxy.origin), StopSignal()
        gc.freeze()  # what is loaded stays, so the collector need not keep visiting it
        proxy.start(on_one_core=not recorder.takes_turns)
        what = f"{oracle.origin} into {display(out)}"
        say(f"Recording {what}. Point your client at {proxy.origin}; Ctrl-C ends.")
        for warning in warnings:
            warn(f"Warning: {warning}")
        ending.wait()
        proxy.stop()
        relay.stopping.set()
        recorder.close(unanswered=proxy.drain(_DRAIN))
    _summarise(recorder, settings, out)
    is_whole = not (recorder.tallies.without_reset or any(x.hole for x in recorder.scenarios))
    return 0 if is_whole and not recorder.tallies.problems else 2


def _prepared(arguments: Namespace) -> Settings:
    out = arguments.out
    finder(arguments).for_folder(out)  # bad settings stop it before anything is written
    check_writable(out)
    if arguments.reset:
        add_settings(out / FILE, {"reset": arguments.reset})
    return use_secrets_file(arguments, out)


def _serve(recorder: Recorder, relay: Relay, request: Request, client: Client) -> None:
    if elsewhere := _other_host(request, relay, client):
        _warn_once(f"Refused: requests for {elsewhere}. Only the oracle is recorded.")
        client.send(own_answer(421, "this recorder passes requests on to its oracle alone"))
        return
    proxied = ProxiedExchange(relay, request, client)
    try:
        recorder.relay(proxied)
    except HarnessError as error:
        why = str(error).replace("`timeout`", "--timeout")
        if not (isinstance(error, UnansweredError) and error.may_have_acted):
            warn(f"Not recorded ({request.method}): {why}")
        own = own_answer(429 if isinstance(error, QuotaError) else 502, why)
        proxied.fail(error.answer if isinstance(error, ThrottledError) else own)
        return
    is_refused = proxied.exchange and proxied.exchange.answer.status in (401, 403)
    if is_refused and not relay.signer and signing.is_signed(request):
        _warn_once(signing.ADVICE)
    if proxied.leaks_address:
        warn(
            "Warning: an answer that is compressed or has a checksum was passed on with the "
            "oracle's own address in it. A client that follows that link goes around the recorder."
        )
    proxied.finish()


def _grpc_handler(
    recorder: Recorder, relay: Relay, settings: Settings, out: Path
) -> Callable[[Request, Any], object] | None:
    if not settings.proto and extras.lacking(extras.GRPC):
        return None

    @cache
    def recording() -> "GrpcRecording":
        extras.require(extras.GRPC)
        from harness.proxy.record.grpc_calls import GrpcRecording

        return GrpcRecording(recorder, relay, settings.proto, out, warn)

    if settings.proto:
        recording()  # a bad schema stops it now
    lock = threading.Lock()

    def serve(head: Request, client: Any) -> None:
        with lock:
            calls = recording()
        calls.serve(head, client)

    return serve


def _other_host(request: Request, relay: Relay, client: Client) -> str:
    """Return the host that a request is meant for, if that is neither the oracle nor we."""
    named, (host, port, *_) = named_origin(request), client.socket.getsockname()
    with contextlib.suppress(ValueError):  # no address at all
        is_ours = named and (
            relay.oracle.endpoint.is_at(named) or address_of(named) == (host, port)
        )
        if is_ours and request.method != "CONNECT":
            return ""
    return named.partition("://")[2][:100]


def _keep_settle(watcher: EffectWatcher, settings: Settings, out: Path) -> None:
    """Let every replay wait as long as the oracle lagged, in whichever scenario that was."""
    if watcher.is_never_quiet:
        warn(
            "Warning: the calls or the state never went quiet, so some may stand under the wrong "
            "step. Stop the oracle's periodic jobs, or leave their tables out."
        )
    elif (lag := watcher.longest_lag) > settings.settle:
        settle = math.ceil(lag * _LAG_HEADROOM * 10) / 10
        said = f"A call or a write came {lag:.1f} s after its answer"
        if settings.settle == SETTLE:
            add_settings(out / FILE, {"settle": settle})
        say(f"{said}, so replays need `settle = {settle}`.")


def _summarise(recorder: Recorder, settings: Settings, out: Path) -> None:
    tallies = recorder.tallies
    with contextlib.suppress(InputError):  # a full disk is reported below
        if recorder.reset_headers and not settings.headers:
            add_settings(out / FILE, {"headers": recorder.reset_headers})
        if tallies.slowest > settings.timeout:
            timeout = math.ceil(tallies.slowest * _HEADROOM)
            add_settings(out / FILE, {"timeout": timeout})
            say(f"An answer took {tallies.slowest:.0f} s, so replays need `timeout = {timeout}`.")
        _keep_settle(recorder.watcher, settings, out)
    journals = (each.journal for each in recorder.scenarios)
    say(wrote_line([journal.exchanges for journal in journals if journal.path], out))
    if tallies.cut:
        say(f"{count(tallies.cut, 'stream')}: recorded up to where the client left.")
    if tallies.skipped:
        say(f"{count(tallies.skipped, 'exchange')}: passed on and left out, as `skip` says.")
    if tallies.upgrades:
        say(f"{count(tallies.upgrades, 'upgraded connection')}: passed through, and not recorded.")
        say(*filter(None, [extras.lacking(extras.WEBSOCKET)]))
    say(*closing_lines(recorder.redactor, settings.secrets_file))
    written = (each.journal.path for each in recorder.scenarios if each.journal.path)
    with contextlib.suppress(InputError):  # what is wrong with a file is reported below
        say(*suspect_lines(suspects_in(map(cassettes.load, written), settings), display(out)))
    if tallies.without_reset:
        warn(f"Not recorded: {count(tallies.without_reset, 'exchange')} after a failed reset.")
    for line in (*(each.warning for each in recorder.scenarios if each.hole), *tallies.problems):
        warn(line)
