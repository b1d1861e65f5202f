"""`harness import`: turn HAR files, logs and other tools' recordings into cassettes."""

from argparse import Namespace

from harness.cli.console import bar, say, warn
from harness.cli.session import finder
from harness.importers.jsonl import FIELDS
from harness.importers.source import Source
from harness.jobs.importing import Importer
from harness.model.errors import InputError, nearest
from harness.report.needed_variables import closing_lines, wrote_line
from harness.report.suspects import suspect_lines
from harness.secrets.suspects import suspects_in
from harness.storage.files import display
from harness.storage.settings import FILE
from harness.storage.settings_writer import add_settings


def _remark_on(source: Source) -> None:
    for remark, number in source.remarks.items():
        warn(f"{source.name}: {number} × {remark}")


def run(arguments: Namespace) -> int:
    fields = {}
    for name, _, in_log in (pair.partition("=") for pair in arguments.map):
        if name not in FIELDS or not in_log:
            raise InputError(
                f"--map takes OURS=THEIRS, with one of our fields. {nearest(name, FIELDS)}"
            )
        fields[name] = in_log
    settings = finder(arguments).for_folder(arguments.out)
    importer = Importer(arguments.out, settings, arguments.host, arguments.path)
    for path in arguments.files:
        size = path.stat().st_size if path.is_file() else 0
        with bar(display(path), size, "B") as progress:

            def advance(share: float, size: int = size) -> None:
                progress.update(int(share * size) - progress.n)

            source = Source(display(path), fields, advance)
            importer.add(path, source)
        _remark_on(source)
    for source in importer.join_steps():
        _remark_on(source)
    importer.write(arguments.overwrite)
    if arguments.reset:
        add_settings(arguments.out / FILE, {"reset": arguments.reset})
    for conflict in importer.conflicts():
        warn(f"Warning: {conflict}. If that is noise, `harness learn` will say so.")
    say(wrote_line([len(each.exchanges) for each in importer.planned.values()], arguments.out))
    say(*closing_lines(importer.redactor, settings.secrets_file))
    say(*suspect_lines(suspects_in(importer.planned.values(), settings), display(arguments.out)))
    return 0
