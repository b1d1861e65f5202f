"""Time a snapshot reset against reloading a dump, and the reading of a large table.

Run it in examples/redmine, while `database.sh` runs there and after `harness snapshot`.
"""

import os
import statistics
import subprocess
import time
from pathlib import Path
from urllib.parse import urlsplit

from benchmarks.rig import table
from harness.services.side_effects import SideEffects
from harness.storage.settings import SettingsFinder

ROUNDS = 7
SCENARIO = """
    UPDATE users SET last_login_on = NOW() WHERE login = 'ann';
    INSERT INTO tokens (user_id, action, value, created_on) VALUES (5, 'session', 'x', NOW());
    INSERT INTO issues (tracker_id, project_id, subject, status_id, priority_id, author_id)
        VALUES (1, 1, 'Figs', 1, 2, 5);
    INSERT INTO journals (journalized_id, user_id, created_on) VALUES (1, 5, NOW());
    INSERT INTO watchers (watchable_id, user_id) VALUES (1, 5);
"""
LARGE = "CREATE TABLE large (PRIMARY KEY (id)) SELECT seq id, MD5(seq) a FROM seq_1_to_100000"


def client(program, given=""):
    url = urlsplit(os.environ["REDMINE_DB"])
    argv = [program, "--no-defaults", "-h", url.hostname, "-P", str(url.port), url.path[1:]]
    return subprocess.run(argv, input=given, capture_output=True, text=True, check=True).stdout


def timed(job, before=""):
    client("mariadb", before)
    start = time.perf_counter()
    job()
    return time.perf_counter() - start


def main():
    settings = SettingsFinder().for_folder(Path("cassettes"))
    side_effects = SideEffects(settings, "replica", started=True)

    def reset():
        with side_effects.scenario(settings):
            pass

    reset()
    dump = client("mariadb-dump")
    reloads = [timed(lambda: client("mariadb", dump), SCENARIO) for _ in range(ROUNDS)]
    time.sleep(3)  # until InnoDB's times of writing can be trusted
    first, *later = [timed(reset, SCENARIO) for _ in range(1 + ROUNDS)]
    reload, restore = statistics.median(reloads), statistics.median(later)
    rows = [
        ("reloading the dump", reload),
        (f"a snapshot reset ({restore / reload:.3f} of that)", restore),
        (f"the first reset of a run ({first / reload:.3f})", first),
    ]
    client("mariadb", LARGE)
    state = side_effects.follow_state(settings.state[0], 0)
    change = "UPDATE large SET a = 'x' WHERE id = 5"
    rows.append(("reading, after a write to a table of 100,000 rows", timed(state.read, change)))
    time.sleep(3)
    state.read()
    rows.append(("reading, after a write to another table", timed(state.read, SCENARIO)))
    reset()
    table(("Job", "Milliseconds"), [(job, round(1000 * seconds)) for job, seconds in rows])


if __name__ == "__main__":
    main()
