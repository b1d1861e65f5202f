"""Read and write `review.json`: all that `harness accept` needs of a gate run."""

import hashlib
import json
from collections.abc import Iterable
from pathlib import Path
from typing import TypedDict, cast

from harness.model.errors import InputError
from harness.model.results import Review
from harness.storage import acceptances
from harness.storage.files import display, read_utf8, write_whole
from harness.storage.report_folder import REVIEW
from harness.storage.settings import SettingsFinder

FORMAT = 1


class Reviewed(TypedDict):
    """Holds the reviews of one cassette."""

    reviews: list[Review]
    stale: list[tuple[int, str]]  # the step and digest of each pin that nothing needs


class ReviewFile(TypedDict):
    format: int
    fingerprint: str
    paths: list[str]  # every cassette of the run, as typed from where it ran
    whole: bool  # all of them ran to their end
    cassettes: dict[str, Reviewed]
    accepted: dict[str, str]  # by an earlier `harness accept` of this report: keys, and why
    ruled: dict[str, str]  # those that became a rule, and its label


def fingerprint(paths: Iterable[str]) -> str:
    """Return a digest of the cassettes, their acceptances and their settings."""
    cassettes, finder = list(map(Path, paths)), SettingsFinder()
    total = hashlib.sha256()
    for folder in dict.fromkeys(path.parent for path in cassettes):
        total.update(json.dumps(finder.merged(finder.files(folder)), sort_keys=True).encode())
    for path in (*cassettes, *map(acceptances.path_beside, cassettes)):
        total.update(hashlib.sha256(path.read_bytes() if path.is_file() else b"").digest())
    return total.hexdigest()


def save(folder: Path, review: ReviewFile) -> None:
    write_whole(folder / REVIEW, json.dumps(review))


def load(folder: Path) -> ReviewFile:
    path = folder / REVIEW
    if not path.exists():
        raise InputError(
            f"{display(folder)} has nothing to accept. Give the folder of a gate run that found "
            "differences or stale acceptances; a merged report will not do."
        )
    try:
        review = cast(ReviewFile, json.loads(read_utf8(path)))
        if review["format"] != FORMAT:
            raise InputError(f"{display(path)}: its format is unknown here. Run the gate again.")
        current = fingerprint(review["paths"]) == review["fingerprint"]
    except (ValueError, LookupError, TypeError):
        raise InputError(f"{display(path)}: it is not whole. Run the gate again.") from None
    if not current:
        raise InputError(
            f"the report in {display(folder)} is from other cassettes or settings than those here. "
            "Run the gate again, and accept in the folder where it ran."
        )
    return review
