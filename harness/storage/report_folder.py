"""Remove the last run's reports, so that they never pass for this run's."""

import contextlib
from pathlib import Path

from harness.storage.files import remove

NAMES = ("index.html", "summary.md", "report.json")
REVIEW = "review.json"


def clear(folder: Path) -> None:
    for name in (*NAMES, REVIEW):
        remove(folder / name)


def clear_quietly(folder: str, keep: str | None) -> None:
    """Remove the reports without raising. `keep` is a baseline that has not been read yet."""
    for path in (Path(folder, name) for name in (*NAMES, REVIEW)):
        with contextlib.suppress(OSError):
            kept = keep if path.name == "report.json" else None
            if not (kept and Path(kept).resolve() in (path.resolve(), path.parent.resolve())):
                path.unlink()
