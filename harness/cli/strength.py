"""`harness strength`: measure how many wrong replicas the cassettes would catch."""

from argparse import Namespace
from collections.abc import Sequence

from harness.cli.console import bar, say
from harness.cli.session import entries_for
from harness.jobs.strength.guards import GuardCheck
from harness.jobs.strength.score import MutantScorer
from harness.model.errors import InputError
from harness.report import files
from harness.report.data import Guards, Strength
from harness.report.sentences import count, gap_line
from harness.report.tally import Tally
from harness.storage import report_folder
from harness.storage.entries import Entry
from harness.storage.files import display


def run(arguments: Namespace) -> int:
    least = arguments.min
    if least is not None and not 0 <= least <= 100:
        raise InputError("--min is a percentage, from 0 to 100.")
    if least is not None and least < 1:
        least *= 100  # 0.9 means 90%; taken as it stands, it would pass anything
    report_folder.clear(arguments.report)
    entries, survey = entries_for(arguments), GuardCheck()
    strength = _rivals(entries) if all(entry.settings.app for entry in entries) else None
    with bar("damage", len(entries), " cassettes") as progress:
        guards = survey.run(entries, progress.update)
    say(*map(gap_line, guards["gaps"]))
    share, verdict, advice = _of_rivals(strength) if strength else _of_guards(guards)
    short = [f"That is below --min {least:g}%."] if least is not None and share < least else []
    report = Tally(survey.results).report("strength", short)
    report["guards"], report["verdict"] = guards, verdict
    if strength:
        report["strength"] = strength
    files.write(arguments.report, report)
    say(f"Report: {display(arguments.report / 'index.html')}", f"T{verdict[1:]}. {advice}", *short)
    return 1 if short else 0


def _rivals(entries: Sequence[Entry]) -> Strength:
    scorer = MutantScorer(entries)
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
            lines = ", ".join(map(str, file["unreached"]))
            say(f"No cassette reaches {file['name']}, lines {lines}")
    return strength


def _of_rivals(strength: Strength) -> tuple[float, str, str]:
    share = 100 * strength["ruled_out"] / strength["rivals"]
    return (
        share,
        f"the cassettes rule out {strength['ruled_out']} of {strength['rivals']} rivals "
        f"({share:.1f}%)",
        f"Each of the {count(len(strength['survivors']), 'survivor')} is a question that they "
        f"leave open; `harness probe` asks it. Not counted: {strength['broken']} that do not load.",
    )


def _of_guards(guards: Guards) -> tuple[float, str, str]:
    guarded = guards["places"] - len(guards["gaps"])
    share = 100 * guarded / guards["places"]
    places = f"{guarded} of {count(guards['places'], 'place')} ({share:.1f}%)"
    advice = "That covers only what was recorded; `harness explore` looks for the rest."
    return share, f"the gate would notice damage in {places}", advice
