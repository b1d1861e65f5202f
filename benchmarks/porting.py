"""How many everyday porting mistakes `harness explore` finds, and how many races `harness race`.

Each service of `benchmarks/ports/` is recorded without mistakes, and searched with all of them on.
A mistake counts as found if the gate fails on what was saved, against a replica with that mistake
alone. Name services to run only those. `-v` prints what the search printed.
"""

import importlib
import os
import re
import subprocess
import sys
import time

from benchmarks import rig

ORDINARY, CONCURRENT = (
    (
        "helpdesk",
        "recipes",
        "rentals",
        "clinic",
        "vineyard",
        "lockers",
        "tutoring",
        "allotments",
        "invoicing",
        "kennels",
        "classifieds",
        "fleet",
        "conference",
        "bakery",
        "timesheets",
        "choir",
        "repairs",
    ),
    ("box_office", "wiki", "warehouse"),
)
BUDGET = 500


def command(folder, *argv, mistakes=""):
    env = os.environ | {"MISTAKES": mistakes, "PYTHONPATH": str(rig.ROOT)}
    argv = [sys.executable, "-m", *map(str, argv)]
    return subprocess.Popen(
        argv, cwd=folder, env=env, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True
    )


def finished(process):
    text = process.communicate()[0]
    if process.returncode not in (0, 1):
        raise SystemExit(text)
    return process.returncode, text


def record(folder, module, url):
    flags = "--upstream", url, "--port", 0, "--out", "cassettes", "--reset", "POST /reset"
    recorder = command(folder, "harness", "record", *flags, "--secrets-file", "secrets.env")
    try:
        module.record(re.search(r"client at (\S+);", recorder.stdout.readline())[1])
    finally:
        recorder.terminate()
    finished(recorder)
    finished(command(folder, "harness", "learn", "cassettes", "--upstream", url))


def measure(name, folder):
    module, app = (
        importlib.import_module(f"benchmarks.ports.{name}"),
        f"benchmarks.ports.{name}:create_app()",
    )
    flags = ["cassettes", "--replica", app, "--seed", 1, "--out", "found"]
    with rig.serving(rig.Settings(rig.ROOT, (rig.ROOT,), app=app), MISTAKES="") as original:
        record(folder, module, original.origin)
        if name in ORDINARY:
            flags = ["explore", *flags, "--upstream", original.origin, "--budget", BUDGET]
        start = time.perf_counter()
        _, text = finished(
            command(folder, "harness", *["race"] * (name in CONCURRENT), *flags, mistakes="all")
        )
    seconds = time.perf_counter() - start
    print(text if "-v" in sys.argv else "", file=sys.stderr)

    def fails(mistakes):
        gate = "pytest", "-qx", "-p", "no:cacheprovider", "--oracle=found", f"--replica={app}"
        return finished(command(folder, *gate, mistakes=mistakes))[0]

    if fails(""):
        raise SystemExit(f"{name}: what was saved fails against the original")
    missed = [each for each in module.MISTAKES if not fails(each)]
    saved = sum(
        path.suffix != ".toml" and path.name[0] != "." for path in (folder / "found").iterdir()
    )
    total = len(module.MISTAKES)
    return name, f"{total - len(missed)} of {total}", saved, f"{seconds:.0f}", ", ".join(missed)


def main():
    names = [word for word in sys.argv[1:] if word != "-v"] or (*ORDINARY, *CONCURRENT)
    rows = []
    for name in names:
        with rig.scratch() as folder:
            rows.append(measure(name, folder))
    rig.table(("Service", "Found", "Saved", "Seconds", "Missed"), rows)


if __name__ == "__main__":
    main()
