"""Declare every subcommand's flags. Nothing heavy is imported here, so --help is quick."""

import argparse
from collections.abc import Callable
from pathlib import Path

from harness import __version__

Add = Callable[..., object]  # declares one argument of a subcommand


def _whole(text: str) -> int:
    if not (text.isascii() and text.isdigit()):
        raise argparse.ArgumentTypeError("must be a whole number, 0 or more")
    return int(text)


def _seconds(text: str) -> float:
    if not 0 < (seconds := float(text)) <= 86_400:
        raise argparse.ArgumentTypeError("must be seconds, above 0 and within a day")
    return seconds


def _share(text: str) -> float:
    if not 0 <= (share := float(text)) <= 1:
        raise argparse.ArgumentTypeError("must be a share from 0 to 1, such as 0.1")
    return share


def _listening(add: Add) -> None:
    add("--port", type=_whole, required=True, metavar="N", help="to listen on; 0 for any")
    add(
        "--listen",
        default="127.0.0.1",
        metavar="HOST",
        help="the address to listen on; default: loopback",
    )
    silence = "how long to wait for the oracle's answer; default: 300"
    add("--timeout", type=_seconds, default=300.0, metavar="SECONDS", help=silence)


def _cassettes(add: Add) -> None:
    add("cassettes", nargs="+", type=Path, metavar="CASSETTES", help="folders or files")


def _oracle(add: Add, *, replays: bool = True) -> None:
    add("--upstream", metavar="URL", help="the oracle's address")
    add("--upstream-command", metavar="CMD", help="a command that serves the oracle on {port}")
    if replays:
        add("--real-calls", action="store_true", help="let the oracle's calls reach the real ones")
    add("--rate", type=float, metavar="N", help="oracle requests a second; 0 for no limit")
    add("--daily", type=_whole, metavar="N", help="oracle requests a day (UTC); 0 for no limit")


def _replica(add: Add) -> None:
    either = "a WSGI or ASGI app as module:app, or a running service's URL"
    add("--replica", metavar="APP|URL", help=either)
    add("--replica-command", metavar="CMD", help="a command that serves the replica on {port}")
    add(
        "--replica-env",
        action="append",
        metavar="NAME=VALUE",
        help="a variable for the started replica",
    )


def _fallback(add: Add) -> None:
    add("--fallback", metavar="URL", help="the old service, for routes that are not migrated")
    add("--fallback-command", metavar="CMD", help="a command that serves the fallback on {port}")


def _report(add: Add, flags: tuple[str, str] = ("--report", "--oracle-report")) -> None:
    add(
        *flags,
        type=Path,
        default=Path("reports"),
        metavar="DIR",
        help="the report folder; default: reports",
    )


def _searching(add: Add) -> None:
    _asking(add)
    _replica(add)
    add("--seed", type=int, default=0, metavar="N", help="the same seed gives the same run")


def _asking(add: Add) -> None:
    _cassettes(add)
    _oracle(add)
    add("--budget", type=_whole, metavar="N", help="oracle requests at most, resets included")
    add("--out", type=Path, metavar="DIR", help="where new cassettes go")
    add("--no-reset", action="store_true", help="go on though the oracle's data cannot be reset")


def _writing(add: Add) -> None:
    add("--out", type=Path, required=True, metavar="DIR", help="where cassettes go")
    add("--overwrite", action="store_true", help="replace cassettes of the same name")
    add("--reset", metavar="'POST /path'", help="the request that starts a new scenario")


def _shadowing(add: Add) -> None:
    _oracle(add, replays=False)
    _replica(add)
    _listening(add)
    _report(add)
    add("--out", type=Path, required=True, metavar="DIR", help="settings, and where cassettes go")
    add("--writes", action="store_true", help="mirror every method, not only GET, HEAD and OPTIONS")
    add(
        "--mirror",
        action="append",
        default=[],
        metavar="ROUTE",
        help="mirror this route, though it writes",
    )
    add(
        "--sample",
        type=_share,
        default=1.0,
        metavar="SHARE",
        help="the share of reads to mirror; default: 1",
    )
    add("--keep-matches", action="store_true", help="also save one match of each new kind")
    add("--keep-host", action="store_true", help="pass the client's Host on, and change no address")
    add(
        "--queue",
        type=_whole,
        default=10_000,
        metavar="N",
        help="exchanges that may wait; default: 10000",
    )
    add(
        "--links",
        type=_whole,
        default=10_000,
        metavar="N",
        help="ids and tokens to remember; default: 10000",
    )
    add("--metrics-port", type=_whole, metavar="N", help="serve Prometheus metrics there")


def parser() -> argparse.ArgumentParser:
    about = "Replace an HTTP service without changing what it does. The gate is `pytest --oracle`."
    top = argparse.ArgumentParser(
        prog="harness",
        description=about,
        epilog="Exit status: 0 nothing found, 1 a difference found, 2 could not do the job.",
    )
    top.add_argument("--version", action="version", version=f"pytest-oracle {__version__}")
    commands = top.add_subparsers(dest="command", required=True, metavar="COMMAND")

    def command(name: str, purpose: str, module: str = "") -> Add:
        sub = commands.add_parser(name, help=purpose, description=purpose)
        sub.set_defaults(module=module or name)
        return sub.add_argument

    add = command("record", "record a service through a reverse proxy")
    _oracle(add, replays=False)
    _writing(add)
    _listening(add)
    keep = "keep the secrets' values in this dotenv file"
    add("--secrets-file", type=Path, metavar="FILE", help=keep)

    add = command(
        "import", "turn HAR files, logs and other tools' recordings into cassettes", "importing"
    )
    add("files", nargs="+", type=Path, metavar="FILE")
    _writing(add)
    add("--host", default="", help="keep only this host")
    add("--path", action="append", default=[], help="keep only paths that start so; * is a segment")
    add(
        "--map",
        action="append",
        default=[],
        metavar="OURS=THEIRS",
        help="a JSON Lines log's name for a field",
    )

    add = command("learn", "write rules for what varies in the oracle's answers")
    _cassettes(add)
    _oracle(add)
    add("--tighten", action="store_true", help="replace noise rules for which a stricter one holds")

    _cassettes(command("snapshot", "keep each disposable state as it is now, to reset to it"))

    add = command("secrets", "list what still looks like a secret in the cassettes, or hide it")
    _cassettes(add)
    add(
        "--hide",
        action="append",
        default=[],
        metavar="NAME",
        help="hide this field's values, in place",
    )
    add("--secrets-file", type=Path, metavar="FILE", help=keep)

    add = command("accept", "accept differences that a gate run found, as they were reviewed")
    folder = "default: reports"
    add("report", type=Path, nargs="?", default="reports", metavar="REPORT_DIR", help=folder)
    which = commands.choices["accept"].add_mutually_exclusive_group().add_argument
    which(
        "--cause", nargs="+", action="extend", metavar="ID", help="accept the causes with these ids"
    )
    which("--all", action="store_true", help="accept every cause")
    which("--prune", action="store_true", help="remove the acceptances that nothing needs")
    add("--reason", metavar="TEXT", help="why it is intended")

    add = command("show", "print one cause of a report, whole")
    add("report", type=Path, metavar="REPORT_DIR")
    add("cause", metavar="CAUSE", help="its id or its number, as the report shows them")

    add = command(
        "status", "list what is migrated and what to move next, or print a proxy's routing"
    )
    _cassettes(add)
    _report(add)
    logs = "an access log of nginx or Apache, also as .gz; may be repeated"
    add("--traffic", type=Path, action="append", metavar="ACCESS_LOG", help=logs)
    add("--routing", choices=("nginx", "caddy"), help="print that proxy's configuration instead")
    add("--upstream", metavar="URL", help="for --routing: the old service; default: port 8000")
    add("--replica", metavar="URL", help="for --routing: the new service; default: port 9000")
    add("--port", type=_whole, default=8080, metavar="N", help="for --routing: the proxy's port")

    add = command("drift", "check whether the oracle still answers as recorded")
    _cassettes(add)
    _oracle(add)
    _report(add)
    add("--budget", type=_whole, metavar="N", help="cover the most behaviour with N requests")
    add("--save", type=Path, metavar="DIR", help="write the new answers there; run again to resume")
    add(
        "--save-env",
        action="append",
        metavar="NAME=VALUE",
        help="with --save: the new `env` setting",
    )
    add("--no-bisect", action="store_true", help="do not look for moved thresholds")

    add = command("shadow", "pass live traffic to the oracle, and compare the replica behind it")
    _shadowing(add)

    add = command("diff", "compare two generations of cassettes, with no network")
    add("old", type=Path, metavar="OLD")
    add("new", type=Path, metavar="NEW")
    _report(add)

    add = command("suites", "record the oracle's answers to the adversarial suites")
    _asking(add)
    add("--openapi", metavar="FILE", help="also ask what only this document shows")
    add("--suite", action="append", metavar="NAME", help="only this suite")
    add("--dry-run", action="store_true", help="list what would be sent, and its cost")

    add = command("explore", "search for differences that nobody recorded, and save them")
    add("--openapi", metavar="FILE", help="also ask what only this document shows")
    _searching(add)
    _fallback(add)

    add = command("race", "send recorded steps together, and look for races")
    _cassettes(add)
    _replica(add)
    _fallback(add)
    _oracle(add, replays=False)
    add("--budget", type=_whole, metavar="N", help="oracle requests at most, resets included")
    add("--out", type=Path, metavar="DIR", help="where each race is saved, for the gate to repeat")
    add("--seed", type=int, default=0, metavar="N", help="the same seed gives the same delays")
    add(
        "--seconds",
        type=_seconds,
        default=45.0,
        metavar="N",
        help="how long to search; default: 45",
    )

    add = command("strength", "list the mistakes in a replica that would still pass the gate")
    _cassettes(add)
    _replica(add)
    _report(add)
    add("--min", type=float, metavar="PERCENT", help="exit 1 if the score is lower")

    add = command("probe", "record the oracle's answers where such mistakes would show")
    _searching(add)
    add("--dry-run", action="store_true", help="print the ranked questions; needs no oracle")

    add = command("spec", "list a specification's rules, with the evidence for each")
    add("rules", nargs="?", type=Path, metavar="RULES", help="default: the `spec` setting")
    _replica(add)
    add("--out", type=Path, metavar="FILE", help="write the Markdown here instead of printing it")
    add("--check", action="store_true", help="exit 1 if --out is not current")

    command("plugins", "list the formats, rule kinds, effects and transports at hand")

    add = command("merge", "merge the reports of a gate's shards, or of a shadow's instances")
    add("reports", nargs="+", type=Path, metavar="REPORT", help="report.json, or its folder")
    _report(add, ("--out", "--report"))
    add("--baseline", type=Path, metavar="FILE", help="the target branch's report.json")
    add("--allow-known", action="store_true", help="fail only on what the baseline does not have")
    return top
