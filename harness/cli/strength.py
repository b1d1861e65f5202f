"""harness strength"""

from argparse import Namespace

from harness.cli.console import bar, say
from harness.cli.session import entries_for
from harness.model.errors import InputError
from harness.report import files
from harness.report.tally import Tally
from harness.report.words import count
from harness.store import report_folder
from harness.store.files import display
from harness.work.strength.score import RivalScorer


def run(arguments: Namespace) -> int:
    least = arguments.min
    if least is not None and not 0 <= least <= 100:
        raise InputError("--min is a percentage, from 0 to 100.")
    if least is not None and least < 1:
        least *= 100  # 0.9 means 90%; taken as it stands, it would pass anything
    report_folder.clear(arguments.report)
    scorer = RivalScorer(entries_for(arguments))
    with bar("rivals", len(scorer.rivals), " rivals") as progress:
        strength = scorer.score(progress.update)[0]
    if not strength["rivals"]:
        raise InputError("the replica's source gives no rival. Check `strength_exclude`.")
    for survivor in strength["survivors"]:
        note = "" if survivor["reached"] else " (not reached)"
        say(f"{survivor['file']}:{survivor['line']}: {survivor['title']}{note}")
        say(*(f"    {line[0]} {line[1:].strip()}" for line in survivor["diff"].splitlines()))
    for file in strength["files"]:
        if file["unreached"]:
            say(
                f"No cassette reaches {file['name']}, lines "
                f"{', '.join(map(str, file['unreached']))}"
            )
    share = 100 * strength["ruled_out"] / strength["rivals"]
    verdict = (
        f"the cassettes rule out {strength['ruled_out']} of "
        f"{strength['rivals']} rivals ({share:.1f}%)"
    )
    short = [f"That is below --min {least:g}%."] if least is not None and share < least else []
    tally = Tally()
    for result in scorer.reach.results:
        tally.add(result)
    report = tally.report("strength", short)
    report["strength"], report["verdict"] = strength, verdict
    files.write(arguments.report, report)
    say(f"Report: {display(arguments.report / 'index.html')}")
    say(
        f"T{verdict[1:]}. Each of the {count(len(strength['survivors']), 'survivor')} "
        "is a question that "
        "they leave open; `harness probe` asks it. Not counted: "
        f"{strength['broken']} that do not load.",
        *short,
    )
    return 1 if short else 0
