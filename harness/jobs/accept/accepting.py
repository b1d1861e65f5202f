"""Write acceptances, and remove those that nothing needs. No cassette is ever touched."""

import os
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from itertools import count
from pathlib import Path

from harness.compare.rule_kind import with_options
from harness.formats.message import BODY
from harness.jobs.accept import pins, uniform
from harness.model.rules import ABSENT, Rule
from harness.report.data import Report
from harness.report.sentences import idle_rules
from harness.rules.accept import ACCEPT
from harness.storage import acceptances, cassette_paths, cassettes, review_file
from harness.storage.review_file import ReviewFile
from harness.storage.settings import FILE, SettingsFinder, read_toml
from harness.storage.settings_writer import add_rules


@dataclass
class Written:
    rules: list[Rule] = field(default_factory=list)
    pins: int = 0
    files: list[Path] = field(default_factory=list)


def settings_file(review: ReviewFile) -> Path:
    folders = [Path(path).absolute().parent for path in review["paths"]]
    return Path(os.path.commonpath(folders)) / FILE


def accept(folder: Path, review: ReviewFile, report: Report, reasons: Mapping[str, str]) -> Written:
    """Accept the differences whose keys are in `reasons`, and return what was written."""
    fresh = {key: why for key, why in reasons.items() if key not in review["accepted"]}
    accepted, written = review["accepted"] | fresh, Written()
    new_rules = _rules(review, fresh)
    rules = _earlier_rules(review) | new_rules
    changed, needed = {}, set[str]()
    for path, reviewed in review["cassettes"].items():
        known = {(pin.step, pin.digest): pin for pin in acceptances.load(Path(path))}
        for each in reviewed["reviews"]:
            if fresh.keys().isdisjoint(each["keys"]):
                continue
            keys = [key for key in each["keys"] if key in accepted]
            left = uniform.with_rules(each, [rules[key] for key in keys if key in rules])
            own = [key for key in keys if key not in rules] or keys
            said = [report["examples"][key]["title"] for key in own]
            reason = "; ".join(dict.fromkeys(accepted[key] for key in own))
            pin = pins.pin_for(left, accepted, reason, said)
            # A pinned body already lacks what is gone.
            gone = [k for k, rule in rules.items() if rule.field and rule.options.replica == ABSENT]
            idle = gone if pin and BODY in pin.parts else []
            needed.update(key for key in keys if key in new_rules and key not in idle)
            if pin:
                known[pin.step, pin.digest] = pins.on_top(pin, known.get((pin.step, pin.digest)))
                changed[Path(path)] = known
                written.pins += 1
    written.rules = [rule for key, rule in rules.items() if key in needed]
    if written.rules:
        titles = {rules[key]: report["examples"][key]["title"] for key in rules if key in needed}
        add_rules(settings_file(review), titles)
        written.files.append(settings_file(review))
    for cassette, known in changed.items():
        acceptances.save(cassette, list(known.values()))
        written.files.append(acceptances.path_beside(cassette))
    review["ruled"] |= {key: rules[key].label for key in needed}
    # So that the next cause of the same report can be accepted too.
    review["accepted"], review["fingerprint"] = accepted, review_file.fingerprint(review["paths"])
    review_file.save(folder, review)
    return written


def _earlier_rules(review: ReviewFile) -> dict[str, Rule]:
    settings = SettingsFinder().for_cassette(settings_file(review))
    by_label = {rule.label: rule for rule in settings.rules}
    return {key: by_label[label] for key, label in review["ruled"].items()}


def _rules(review: ReviewFile, reasons: Mapping[str, str]) -> dict[str, Rule]:
    paths, finder = list(map(Path, review["paths"])), SettingsFinder()
    # A rule holds for the whole folder, so that is where the change must be uniform.
    everywhere = cassette_paths.find([settings_file(review).parent])
    if not review["whole"] or len(everywhere) != len(paths):
        return {}
    recorded = [exchange for path in paths for exchange in cassettes.load(path).exchanges]
    reviews = [each for reviewed in review["cassettes"].values() for each in reviewed["reviews"]]
    taken = {rule.name for path in paths for rule in finder.for_cassette(path).rules}
    rules, now = {}, datetime.now(UTC).isoformat(timespec="seconds")
    for key, reason in reasons.items():
        showing = [each for each in reviews if key in each["keys"]]
        if rule := uniform.rule_for(key, showing, recorded):
            names = (rule.name if number == 1 else f"{rule.name}-{number}" for number in count(1))
            name = next(each for each in names if each not in taken)
            rules[key] = with_options(replace(rule, name=name, reason=reason), reviewed=now)
            taken.add(rules[key].name)
    return rules


def prune(folder: Path, review: ReviewFile, report: Report) -> int:
    removed, file = 0, settings_file(review)
    for path, reviewed in review["cassettes"].items():
        stale = {(step, digest) for step, digest in reviewed["stale"]}
        known = acceptances.load(Path(path))
        kept = [pin for pin in known if (pin.step, pin.digest) not in stale]
        if len(kept) < len(known):
            acceptances.save(Path(path), kept)
            removed += len(known) - len(kept)
    # A rule is known to be idle only if every cassette that it holds for has run.
    if review["whole"] and len(cassette_paths.find([file.parent])) == len(review["paths"]):
        own = read_toml(file).get(ACCEPT.name, {}) if file.exists() else {}
        if idle := [rule for rule in map(ACCEPT.rule, own) if rule.label in idle_rules(report)]:
            add_rules(file, {}, idle)
        removed += len(idle)
    review["fingerprint"] = review_file.fingerprint(review["paths"])
    review_file.save(folder, review)
    return removed
