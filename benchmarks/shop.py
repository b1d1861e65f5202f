"""The suites and the search on the shop, whose reset is a command. Run it in `tox -e real`."""

import shutil
import sys
import time

from benchmarks import rig
from tests.support.manual import follow
from tests.support.project import Project

ORIGINAL = f"{sys.executable} -m gunicorn -b 127.0.0.1:{{port}} old:application"


def main():
    with rig.scratch() as folder, Project(folder) as shop:
        shutil.copytree(rig.ROOT / "examples/shop", folder, dirs_exist_ok=True)
        follow("shop.md", folder, ("9000", "8080"))
        asking = "--upstream-command", ORIGINAL, "--budget", "500", "--out", "found"
        jobs = {
            "the gate, with the suites": lambda: shop.gate("--oracle-suites=on"),
            "explore, with 500 requests": lambda: shop.harness("explore", "cassettes", *asking),
        }
        rows = []
        for name, job in jobs.items():
            start = time.perf_counter()
            print(job().text[-600:], file=sys.stderr)
            rows.append((name, f"{time.perf_counter() - start:.0f}"))
    rig.table(("On the shop", "Seconds"), rows)


if __name__ == "__main__":
    main()
