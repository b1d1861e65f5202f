"""Remove the last run's reports, so that they never pass for this run's."""

import contextlib
from pathlib import Path

from harness.storage.files import cannot_write

NAMES = ("index.html", "summary.md", "report.json")
REVIEW = "review.json"


def clear(folder: Path) -> None:
    for name in (*NAMES, REVIEW):
        try:
            (folder / name).unlink(missing_ok=True)
        except OSError as error:
            raise cannot_write(folder / name, error) from None


def clear_quietly(folder: str, keep: str | None) -> None:
    """Remove the reports without raising. `keep` is a baseline that has not been read yet."""
    for path in (Path(folder, name) for name in (*NAMES, REVIEW)):
        with contextlib.suppress(OSError):
            if not (
                keep
                and path.name == "report.json"
                and Path(keep).resolve() in (path.resolve(), path.parent.resolve())
            ):
                path.unlink()
