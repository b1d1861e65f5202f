"""Where a rerun command puts its report, so that it leaves the one that printed it alone."""

from pathlib import Path

from harness.report.curl import shell_path
from harness.store.files import display

_FOLDER = "rerun"


def rerun_folder(reports: Path) -> str:
    """Return it as a word of a shell command."""
    return shell_path(display(reports if reports.name == _FOLDER else reports / _FOLDER))


def rerun_report_flag(reports: Path) -> str:
    return f"--oracle-report={rerun_folder(reports)}"
