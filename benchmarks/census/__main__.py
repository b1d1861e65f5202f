"""python -m benchmarks.census [NAME...] [--keep DIR]: try these services, or all of them."""

import argparse
import sys
import tempfile
from pathlib import Path

from benchmarks import rig
from benchmarks.census.services import SUBJECTS
from benchmarks.census.trial import GATES, try_out


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help=", ".join(SUBJECTS))
    parser.add_argument("--keep", type=Path, metavar="DIR", help="keep each service's folder here")
    arguments, rows, failed = parser.parse_args(), [], False
    if unknown := set(arguments.names) - set(SUBJECTS):
        parser.error(f"unknown service {min(unknown)}")
    for name in arguments.names or SUBJECTS:
        with tempfile.TemporaryDirectory() as scratch:
            kept = arguments.keep and tempfile.mkdtemp(prefix=f"{name}-", dir=arguments.keep)
            score = try_out(SUBJECTS[name], Path(kept or scratch).absolute())
        for problem in dict.fromkeys(score.problems):
            print(f"{name}: {problem}", flush=True)
        green, caught = (
            f"{score.green} of {GATES}",
            f"{score.caught} of {len(SUBJECTS[name].plants)}",
        )
        rows.append((name, *map(str, (score.requests, score.rules, green, caught, score.leaks))))
        failed |= bool(score.problems)
    rig.table(("Service", "Requests", "Rules", "Green", "Planted, caught", "Secrets on disk"), rows)
    return int(failed)


sys.exit(main())
