"""Does the gate stay sharp after `learn`? In `tox -e real`'s environment:

    python -m benchmarks.sharpness [SERVICE...]

Each real service is recorded and learnt, and then run twice more. The last run's answers are
damaged one field at a time. What a field is (steady, a copy, a clock, an id) is told from those two
runs and the recording alone, never from the learnt rules.
"""

import os
import random
import sys
import tempfile
from collections import Counter
from dataclasses import replace
from pathlib import Path

from benchmarks import rig
from harness.compare.answer_parts import read
from harness.compare.judge import Judge
from harness.engine.replay import Replay
from harness.formats import selector, times, tree
from harness.search.mutants.wrong_answers import another, with_value
from harness.secrets.placeholders import secrets_for
from harness.services.service import Service
from harness.storage.entries import load_all
from harness.storage.settings import SettingsFinder
from tests.real import recording
from tests.real.services import SERVICES
from tests.support.project import Project

STEADY_FIELDS = 40  # of each answer, at random; every other field is damaged


def fields_of(answer):
    reading = read(answer)
    return {
        (name, leaf.path): leaf
        for name in reading.parts
        for leaf in tree.leaves(reading.part(name).root)
        if not leaf.is_key
    }


def damages(step, other, earlier, rng):
    """`earlier` maps each varying value of this run so far to its field's name."""
    ours, theirs, steady = fields_of(step.answer), fields_of(other.answer), []
    for (part, path), field in ours.items():
        follower, value = theirs.get((part, path)), field.value
        moments = times.readings(value)
        now = moments and abs(moments[0].seconds - step.when.start) < 2 * times.DAY
        if follower is None or field.step == "host":
            continue
        twins = next((moment.seconds for moment in times.readings(follower.value)), 0)
        if moments and (now or (follower.value != value and abs(moments[0].seconds - twins) < 600)):
            off = max(times.HOUR, moments[0].precision)
            yield (
                "a clock",
                part,
                field,
                times.rewritten(value, moments[0], moments[0].seconds + off),
            )
        elif follower.value == value:
            steady.append(("a steady field", part, field, another(value)))
        elif value in earlier:
            yield "a copy", part, field, another(value)
        elif len(value) >= 8 and "." not in value:
            namesakes = [v for v, name in earlier.items() if name == field.name != "word"]
            alike = [v for v in namesakes if len(v) == len(value)]
            yield from [("a repeated id", part, field, alike[-1])] if alike else []
            earlier[value] = field.name
    yield from rng.sample(steady, min(len(steady), STEADY_FIELDS))


def measure(entry, misses):
    """For each of no rules and the learnt ones: answers that pass, and damages tried and caught."""
    runs = []
    for _ in "12":
        with Service(entry.settings) as service:
            replay = Replay(entry.cassette, entry.settings, os.environ, service)
            runs.append((list(replay), replay.origin))
    (others, _), (steps, origin) = runs
    for rules in ((), entry.settings.rules):
        secrets = secrets_for(entry.cassette, os.environ)
        judge = Judge(replace(entry.settings, rules=rules), secrets, origin)
        passing, tried, caught, earlier, rng = 0, Counter(), Counter(), {}, random.Random(1)
        for step, other in zip(steps, others, strict=True):
            passes = not judge.trial().compare(step.exchange, step.answer, step.when)
            passing += passes
            for kind, part, field, value in damages(step, other, earlier, rng):
                if value is not None:
                    tried[kind] += 1
                    answer = with_value(step.answer, part, field, value)
                    # An answer that fails undamaged tells nothing.
                    noticed = passes and judge.trial().compare(step.exchange, answer, step.when)
                    caught[kind] += bool(noticed)
                    if rules and not noticed:
                        path = selector.show(selector.terms_of(field))[-60:]
                        misses.append(f"{kind}: {step.request.route} {part} {path}")
            judge.compare(step.exchange, step.answer, step.when)
        yield f"{passing} of {len(steps)}", tried, caught


def main():
    os.environ.update(recording.ENVIRONMENT)
    rows, misses, totals = [], [], [Counter() for _ in range(3)]
    for name in sys.argv[1:] or SERVICES:
        real = SERVICES[name]
        with tempfile.TemporaryDirectory() as folder, Project(Path(folder)) as project:
            os.chdir(folder)
            os.environ["HARNESS_STATE"] = f"{folder}/.state"
            recording.record(project, real)
            recording.learn(project, real)
            (entry,) = load_all([Path("cassettes")], SettingsFinder({"command": real.command}))
            (passed, tried, before), (passing, _, after) = measure(entry, misses)
            os.chdir(rig.ROOT)
        for total, counts in zip(totals, (tried, before, after), strict=True):
            total.update(counts)
        counts = (str(each.total()) for each in (tried, before, after))
        rows.append((name, str(len(entry.settings.rules)), passed, passing, *counts))
    heads = "Rules", "Pass before", "Pass after", "Damages", "Told apart before", "Caught after"
    rig.table(("Service", *heads), rows)
    for kind, tried in totals[0].items():
        print(f"{kind}: {totals[2][kind]} of {tried}")
    print(f"In all: {totals[2].total() / totals[0].total():.2%}. Missed:", *misses, sep="\n  ")


if __name__ == "__main__":
    main()
