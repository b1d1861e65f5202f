"""`harness spec`: list each documented rule with its evidence and its confidence."""

from argparse import Namespace
from pathlib import Path

from harness.cli.console import say, warn
from harness.cli.session import finder
from harness.engine.results import check
from harness.jobs.spec import Rulebook
from harness.model.errors import HarnessError, InputError
from harness.report import spec_page
from harness.report.tally import Tally
from harness.services.replicas import Replicas
from harness.storage.entries import load_all
from harness.storage.files import display, read_utf8, write_whole
from harness.storage.settings import variables_of


def run(arguments: Namespace) -> int:
    settings = finder(arguments)
    path = arguments.rules or settings.for_folder(Path("cassettes")).spec
    if not path:
        raise InputError('name a rules file, or set spec = "rules.toml" in the settings.')
    if arguments.check and not arguments.out:
        raise InputError("--check needs --out, the page to check.")
    rulebook, tally = Rulebook(Path(path)), Tally()
    with Replicas() as replicas:
        for _, cassette, each in load_all([rulebook.folder], settings):
            result = check(cassette, each, variables_of(each), replicas.get(each))
            if result["error"]:
                raise HarnessError(result["error"]["message"])
            tally.add(result)
    spec = rulebook.evaluate(tally.scenarios)
    page, problems = spec_page.render(spec), spec["problems"]
    for rule in spec["rules"]:
        problems += [f"rule {rule['id']}: the replica fails {place}." for place in rule["failing"]]
    if not arguments.out:
        say(page.rstrip("\n"))
    elif arguments.check:
        if read_utf8(arguments.out).decode().splitlines() != page.splitlines():
            problems.append(f"{display(arguments.out)} is out of date. Run this without --check.")
    elif not problems:
        write_whole(arguments.out, page)
    for problem in problems:
        warn(problem)
    return 1 if problems else 0
