"""harness record"""

import contextlib
import os
import signal
from argparse import Namespace
from dataclasses import replace
from pathlib import Path

from harness.cli.console import say, warn
from harness.cli.session import finder, oracle_for
from harness.model.errors import HarnessError, InputError, QuotaError
from harness.model.http import Answer, Request
from harness.net.oracle import ThrottledError
from harness.net.proxy import Proxy, own_answer
from harness.report.variables import closing_lines
from harness.report.words import count
from harness.store.files import display, write_whole
from harness.store.parts import split_uri
from harness.store.settings import FILE
from harness.store.settings_writer import add_settings
from harness.work.recording import Recorder


def run(arguments: Namespace) -> int:
    out = arguments.out
    settings = finder(arguments).for_folder(out)
    write_whole(out / ".writable", b"")  # better to learn it now than after the first answer
    (out / ".writable").unlink(missing_ok=True)
    if arguments.reset:
        add_settings(out / FILE, {"reset": arguments.reset})
    if arguments.secrets_file:
        if settings.secrets_file not in ("", os.path.abspath(arguments.secrets_file)):
            raise InputError(
                "the settings name another `secrets_file`. Use that one, or change it."
            )
        add_settings(out / FILE, {"secrets_file": os.path.relpath(arguments.secrets_file, out)})
        settings = finder(arguments).for_folder(out)
    with oracle_for(arguments, settings) as oracle:
        recorder = Recorder(oracle, settings, out, arguments.overwrite)
        recorder.take_charge()

        def exchange(request: Request) -> Answer:
            if request.target.lower().startswith(("http://", "https://")):
                # Used as a forward proxy: the request still goes to the upstream alone.
                request = replace(request, target=split_uri(request.target)[1])
            try:
                return recorder.exchange(request)
            except HarnessError as error:
                warn(f"Not recorded ({request.method}): {error}")
                if isinstance(error, ThrottledError):
                    return error.answer
                return own_answer(429 if isinstance(error, QuotaError) else 502, str(error))

        with (
            Proxy(arguments.listen, arguments.port, exchange) as proxy,
            contextlib.suppress(KeyboardInterrupt),
        ):
            address = f"http://{arguments.listen}:{proxy.server_address[1]}"
            say(
                f"Recording {oracle.origin} into {display(out)}. Point "
                f"your client at {address}; Ctrl-C ends."
            )
            proxy.serve_forever()
        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, signal.SIG_IGN)
        recorder.close()
    if recorder.reset_headers and not settings.headers:
        add_settings(out / FILE, {"headers": recorder.reset_headers})
    written = [journal for journal in recorder.journals if journal.path]
    exchanges = count(sum(journal.exchanges for journal in written), "exchange")
    say(f"Wrote {count(len(written), 'cassette')} ({exchanges}) to {display(out)}.")
    say(
        *closing_lines(
            recorder.redactor, settings.secrets_file and display(Path(settings.secrets_file))
        )
    )
    return 0
