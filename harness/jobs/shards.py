"""Split the cassettes over a CI matrix, and put the shards' reports together again."""

import hashlib
import heapq
import re
from collections.abc import Mapping, Sequence
from pathlib import Path

from harness.model.errors import InputError
from harness.report import shadow
from harness.report.data import Report, Shard
from harness.report.tally import NOTHING_COMPARED, Tally
from harness.report.totals import HALF_THERE
from harness.storage.files import display

_OVERHEAD = 1000  # what a scenario costs beyond its size, in bytes of cassette


def select(paths: Sequence[Path], text: str) -> tuple[list[Path], Shard]:
    """Return one shard's cassettes. The same files give the same split anywhere."""
    found = re.fullmatch(r"(\d{1,4})/(\d{1,4})", text)
    if not found or not 1 <= int(found[1]) <= int(found[2]):
        raise InputError("--oracle-shard takes I/N, with I from 1 to N, such as 2/4.")
    index, of = int(found[1]), int(found[2])
    if of > len(paths):
        raise InputError(
            f"--oracle-shard={text}: more shards than cassettes ({len(paths)}). Use fewer shards."
        )
    loads = [(0, shard) for shard in range(1, of + 1)]
    sized = sorted((-(p.stat().st_size if p.exists() else 0), display(p), p) for p in paths)
    mine = set()
    for negative_size, _, path in sized:
        load, shard = loads[0]
        heapq.heapreplace(loads, (load - negative_size + _OVERHEAD, shard))
        if shard == index:
            mine.add(path)
    corpus = hashlib.sha256(ascii([entry[:2] for entry in sized]).encode()).hexdigest()[:16]
    about = Shard(index=index, of=of, corpus=corpus, cassettes=len(paths))
    return [path for path in paths if path in mine], about


def merge(reports: Mapping[str, Report]) -> tuple[Report, bool]:
    """Return the whole report, and whether each shard and cassette is in it exactly once."""
    if all("shadow" in report for report in reports.values()):
        return _of_shadows(list(reports.values()))
    for name, report in reports.items():
        if "shard" not in report:
            raise InputError(
                f"{name}: not the report of a shard. Run the gate with --oracle-shard=I/N."
            )
    shards = [report["shard"] for report in reports.values()]
    first, indexes = shards[0], [shard["index"] for shard in shards]
    gaps = [
        f"Shard {index}/{first['of']} is {'given twice' if index in indexes else 'missing'}."
        for index in range(1, first["of"] + 1)
        if indexes.count(index) != 1
    ]
    if len({(r["shard"]["of"], r["shard"]["corpus"], r["commit"]) for r in reports.values()}) > 1:
        gaps.append("The shards come from different commits, cassettes or splits.")
    tally = Tally()
    for report in reports.values():
        tally.absorb(report)
    if not gaps and (ran := len({s["name"] for s in tally.scenarios})) != first["cassettes"]:
        gaps.append(f"The shards ran {ran} of {first['cassettes']} cassettes.")
    # The merged report tells anew which accepted changes are only partly there.
    problems = [p for r in reports.values() for p in r["problems"] if not p.startswith(HALF_THERE)]
    merged = tally.report(problems=[*gaps, *dict.fromkeys(problems)])
    if unseen := next(iter(reports.values())).get("unseen"):
        merged["unseen"] = unseen
    if specs := [report["spec"] for report in reports.values() if "spec" in report]:
        merged["spec"] = specs[0]
    return merged, not gaps


def _of_shadows(reports: Sequence[Report]) -> tuple[Report, bool]:
    data, tally = shadow.merged([report["shadow"] for report in reports]), Tally()
    if len(set(data["instances"])) < len(data["instances"]):
        raise InputError("one instance's report is given twice. Give each once.")
    for report in reports:
        tally.absorb(report)
    # An instance that got no traffic takes nothing from what the others compared.
    problems = [p for report in reports for p in report["problems"] if p != NOTHING_COMPARED]
    merged = shadow.report(tally, data, problems)
    return merged, shadow.exit_status(merged) < 2
