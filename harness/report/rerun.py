"""Choose a report folder for a rerun command, so that it leaves the first report alone."""

from pathlib import Path

from harness.report.curl import shell_path
from harness.storage.files import display

_FOLDER = "rerun"


def rerun_report_flag(reports: Path) -> str:
    folder = reports if reports.name == _FOLDER else reports / _FOLDER
    return f"--oracle-report={shell_path(display(folder))}"
