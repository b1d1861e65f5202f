"""How often `race` and `max_slowdown` fail a correct service, in 50 runs each.

Four runs go on at a time, so that every core is busy.
"""

import importlib
import shutil
from concurrent.futures import ThreadPoolExecutor

from benchmarks import rig
from benchmarks.porting import CONCURRENT, command, finished, record

RUNS, AT_A_TIME = 50, 4


def app_of(name):
    return f"benchmarks.ports.{name}:create_app()"


def prepare(folder, name):
    folder.mkdir()
    settings = rig.Settings(rig.ROOT, (rig.ROOT,), app=app_of(name))
    with rig.serving(settings, MISTAKES="") as original:
        record(folder, importlib.import_module(f"benchmarks.ports.{name}"), original.origin)
    path = folder / "cassettes/harness.toml"
    path.write_text(f"max_slowdown = 2\n{path.read_text()}")


def run(folder, number):
    """Return the exit statuses of `race` and of the gate."""
    name, own = CONCURRENT[number % len(CONCURRENT)], folder / str(number)
    shutil.copytree(folder / name, own)
    replica = f"--replica={app_of(name)}"
    race = (
        "harness",
        "race",
        "cassettes",
        replica,
        "--seconds",
        4,
        "--seed",
        number,
        "--out",
        "races",
    )
    results = [finished(command(own, *argv)) for argv in (race, ("pytest", "--oracle", replica))]
    print("".join(text for status, text in results if status), end="", flush=True)
    return [status for status, _ in results]


def main():
    with rig.scratch() as folder, ThreadPoolExecutor(AT_A_TIME) as pool:
        for name in CONCURRENT:
            prepare(folder / name, name)
        races, gates = zip(*pool.map(lambda number: run(folder, number), range(RUNS)), strict=True)
    rig.table(("Runs", "`race` failed", "`max_slowdown` failed"), [(RUNS, sum(races), sum(gates))])


if __name__ == "__main__":
    main()
