"""Declare every subcommand's flags. Nothing heavy is imported here, so --help is quick."""

import argparse
from pathlib import Path

from harness import __version__

Parser = argparse.ArgumentParser


def _whole(text: str) -> int:
    if not (text.isascii() and text.isdigit()):
        raise argparse.ArgumentTypeError("must be a whole number, 0 or more")
    return int(text)


def _seconds(text: str) -> float:
    if not 0 < (seconds := float(text)) <= 86_400:
        raise argparse.ArgumentTypeError("must be seconds, above 0 and within a day")
    return seconds


def _listening(command: Parser) -> None:
    add = command.add_argument
    add("--port", type=_whole, required=True, metavar="N", help="0 picks a free one")
    add("--listen", default="127.0.0.1", metavar="HOST", help="default: loopback")
    add(
        "--timeout",
        type=_seconds,
        default=300.0,
        metavar="SECONDS",
        help="for which the oracle may be silent; default: 300",
    )


def _cassettes(command: Parser) -> None:
    command.add_argument(
        "cassettes", nargs="+", type=Path, metavar="CASSETTES", help="folders or files"
    )


def _oracle(command: Parser, *, replays: bool = True) -> None:
    add = command.add_argument
    add("--upstream", metavar="URL", help="the oracle's address")
    add("--upstream-command", metavar="CMD", help="or: a command that serves the oracle on {port}")
    if replays:
        add("--real-calls", action="store_true", help="let the oracle's calls reach the real ones")
    add("--rate", type=float, metavar="N", help="requests a second; 0 for no limit")
    add("--daily", type=_whole, metavar="N", help="requests a day (UTC); 0 for no limit")


def _replica(command: Parser) -> None:
    add = command.add_argument
    add(
        "--replica",
        metavar="APP|URL",
        help="a WSGI or ASGI app as module:app, or a running service's URL",
    )
    add("--replica-command", metavar="CMD", help="a command that serves the replica on {port}")
    add("--replica-env", action="append", metavar="NAME=VALUE", help="set for the started replica")


def _report(command: Parser) -> None:
    command.add_argument(
        "--report",
        "--oracle-report",
        type=Path,
        default=Path("reports"),
        metavar="DIR",
        help="default: reports",
    )


def _asking(command: Parser) -> None:
    _cassettes(command)
    _oracle(command)
    add = command.add_argument
    add(
        "--budget",
        type=_whole,
        metavar="N",
        help="oracle requests to spend at most, resets included",
    )
    add("--out", type=Path, metavar="DIR", help="where new cassettes go")
    add("--no-reset", action="store_true", help="go on though the oracle's data cannot be reset")


def _openapi(command: Parser) -> None:
    command.add_argument("--openapi", metavar="FILE", help="also ask what only this document shows")


def _writing(command: Parser) -> None:
    add = command.add_argument
    add("--out", type=Path, required=True, metavar="DIR", help="where cassettes go")
    add("--overwrite", action="store_true", help="replace cassettes of the same name")
    add("--reset", metavar="'POST /path'", help="the request that starts a new scenario")


def _share(text: str) -> float:
    if not 0 <= (share := float(text)) <= 1:
        raise argparse.ArgumentTypeError("must be a share from 0 to 1, such as 0.1")
    return share


def _shadowing(command: Parser) -> None:
    _oracle(command, replays=False)
    _replica(command)
    _listening(command)
    _report(command)
    add = command.add_argument
    add("--out", type=Path, required=True, metavar="DIR", help="settings, and where cassettes go")
    add("--writes", action="store_true", help="mirror every method, not only GET, HEAD and OPTIONS")
    add("--mirror", action="append", default=[], metavar="ROUTE", help="or: this route too")
    add("--sample", type=_share, default=1.0, metavar="SHARE", help="of the reads; default: 1")
    add("--keep-matches", action="store_true", help="also save one match of each new kind")
    add("--keep-host", action="store_true", help="pass the client's Host on, and change no address")
    add("--queue", type=_whole, default=10_000, metavar="N", help="exchanges; default: 10000")
    add("--links", type=_whole, default=10_000, metavar="N", help="ids and tokens; default: 10000")
    add("--metrics-port", type=_whole, metavar="N", help="serve Prometheus metrics there")


def parser() -> Parser:
    top = Parser(
        prog="harness",
        description=(
            "Replace an HTTP service without changing what it does. The gate is `pytest --oracle`."
        ),
        epilog="Exit status: 0 nothing found, 1 a difference found, 2 could not do the job.",
    )
    top.add_argument("--version", action="version", version=f"pytest-oracle {__version__}")
    commands = top.add_subparsers(dest="command", required=True, metavar="COMMAND")

    def command(name: str, purpose: str, module: str = "") -> Parser:
        sub = commands.add_parser(name, help=purpose, description=purpose)
        sub.set_defaults(module=module or name)
        return sub

    sub = command("record", "record a service through a reverse proxy")
    _oracle(sub, replays=False)
    _writing(sub)
    _listening(sub)
    sub.add_argument(
        "--secrets-file",
        type=Path,
        metavar="FILE",
        help="keep the secrets' values in this dotenv file",
    )

    sub = command(
        "import", "turn HAR files, logs and other tools' recordings into cassettes", "importing"
    )
    sub.add_argument("files", nargs="+", type=Path, metavar="FILE")
    _writing(sub)
    sub.add_argument("--host", default="", help="keep only this host")
    sub.add_argument(
        "--path", action="append", default=[], help="keep only paths that start so; * is a segment"
    )
    sub.add_argument(
        "--map", action="append", default=[], metavar="OURS=THEIRS", help="a log's name for a field"
    )

    sub = command("learn", "write the rules that predict what varies in the oracle")
    _cassettes(sub)
    _oracle(sub)
    sub.add_argument(
        "--tighten", action="store_true", help="replace noise rules for which a stricter one holds"
    )

    sub = command("accept", "accept differences that a gate run found, as they were reviewed")
    sub.add_argument(
        "report",
        type=Path,
        nargs="?",
        default="reports",
        metavar="REPORT_DIR",
        help="default: reports",
    )
    which = sub.add_mutually_exclusive_group().add_argument
    which("--cause", nargs="+", action="extend", metavar="ID", help="as the report shows it")
    which("--all", action="store_true", help="every cause")
    which("--prune", action="store_true", help="remove the acceptances that nothing needs")
    sub.add_argument("--reason", metavar="TEXT", help="why it is intended")

    sub = command("drift", "has the oracle changed?")
    _cassettes(sub)
    _oracle(sub)
    _report(sub)
    sub.add_argument(
        "--budget", type=_whole, metavar="N", help="cover the most behaviour with N requests"
    )
    sub.add_argument(
        "--save", type=Path, metavar="DIR", help="write the new generation; run again to resume"
    )
    sub.add_argument(
        "--save-env", action="append", metavar="NAME=VALUE", help="the replica's env for it"
    )
    sub.add_argument("--no-bisect", action="store_true", help="do not look for moved thresholds")

    _shadowing(
        command("shadow", "pass live traffic to the oracle, and compare the replica behind it")
    )

    sub = command("diff", "compare two generations of cassettes, with no network")
    sub.add_argument("old", type=Path, metavar="OLD")
    sub.add_argument("new", type=Path, metavar="NEW")
    _report(sub)

    sub = command("suites", "record the oracle's answers to the adversarial suites")
    _asking(sub)
    _openapi(sub)
    sub.add_argument("--suite", action="append", metavar="NAME", help="only this suite")
    sub.add_argument("--dry-run", action="store_true", help="list what would be sent, and its cost")

    sub = command("explore", "search for differences, and save each one shrunk")
    _openapi(sub)
    _asking(sub)
    _replica(sub)
    sub.add_argument(
        "--seed", type=int, default=0, metavar="N", help="the same seed gives the same run"
    )

    sub = command("strength", "which rival replicas do the cassettes fail to rule out?")
    _cassettes(sub)
    _replica(sub)
    _report(sub)
    sub.add_argument("--min", type=float, metavar="PERCENT", help="exit 1 if less is ruled out")

    sub = command("probe", "ask the oracle what best tells the surviving rivals apart")
    _asking(sub)
    _replica(sub)
    sub.add_argument(
        "--seed", type=int, default=0, metavar="N", help="the same seed gives the same run"
    )
    sub.add_argument(
        "--dry-run", action="store_true", help="print the ranked questions; needs no oracle"
    )

    sub = command("spec", "each rule, its evidence and its confidence")
    sub.add_argument(
        "rules", nargs="?", type=Path, metavar="RULES", help="default: the `spec` setting"
    )
    _replica(sub)
    sub.add_argument(
        "--out", type=Path, metavar="FILE", help="write the Markdown here instead of printing it"
    )
    sub.add_argument("--check", action="store_true", help="exit 1 if --out is not current")

    command("plugins", "list the formats, rule kinds, effects and transports at hand")

    sub = command("merge", "merge the reports of a gate's shards, or of a shadow's instances")
    sub.add_argument(
        "reports", nargs="+", type=Path, metavar="REPORT", help="report.json, or its folder"
    )
    sub.add_argument(
        "--out",
        "--report",
        type=Path,
        default=Path("reports"),
        metavar="DIR",
        help="default: reports",
    )
    sub.add_argument("--baseline", type=Path, metavar="FILE", help="as --oracle-baseline")
    sub.add_argument("--allow-known", action="store_true", help="as --oracle-allow-known")
    return top
