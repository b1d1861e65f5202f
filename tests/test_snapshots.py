"""`harness snapshot`, and the reset that puts each disposable state back."""

import contextlib
import os
import sqlite3
import stat
import sys
import time

import psycopg
import pytest
import redis
import requests

from benchmarks import workers
from harness.model.errors import InputError
from harness.services.side_effects import SideEffects
from harness.storage.settings import SettingsFinder
from tests.support.project import ROOT, exchange, wait_until
from tests.support.wire import free_port, reply


def configure(project, state, more=""):
    project.write("cassettes/harness.toml", f'reset = "snapshot"\n[state.it]\n{state}\n{more}')


def keep(project, state, more=""):
    configure(project, f"{state}\ndisposable = true", more)
    run = project.harness("snapshot", "cassettes")
    assert run.status == 0, run.text


def reset(project):
    with contextlib.chdir(project.path):
        settings = SettingsFinder({}).for_folder(project.path / "cassettes")
        with SideEffects(settings, "replica", started=False).scenario(settings):
            pass


def test_mysql_is_put_back_exactly_while_a_client_stays_connected(project, mysql):
    mysql(
        "create table a (id int auto_increment primary key, f float, d decimal(30, 10), z date,"
        " e enum('x', 'y'), j json, b blob, t timestamp(6) null, bits bit(3), g int as (bits + 1))",
        "insert into a (f, d, z, e, j, b, t, bits) values (16777215, 0.1, '0000-00-00', 'y',"
        " '[1.0]', x'00ff27', '2020-01-01 00:00:00.5', 5), (1.2345678, 0, 0, '', null, '', 0, 0)",
        "create table old (name varchar(9)) character set latin1 engine MyISAM",
        r"insert into old values ('Ñu'), ('Ñu'), ('a\\b\'')",
        "create table child (a int, foreign key (a) references a (id) on delete cascade)",
        "insert into child values (1)",
        "create trigger noting after insert on child for each row insert into old values ('seen')",
    )

    def everything():
        tables = [name for (name,) in mysql("show tables")]
        asked = [f"{verb} {x}" for x in tables for verb in ("select * from", "show create table")]
        exact = mysql("select f + 0e0 from a order by id")
        return [sorted(mysql(x)) for x in asked], exact, [x[:5] for x in mysql("show triggers")]

    before = everything()
    keep(project, f'database = "{mysql.url}"')
    mysql("delete from a where id = 1", "insert into a () values ()", "update a set f = 1")
    mysql("delete from old limit 1", "create table new (x int)", "alter table old add more int")
    reset(project)
    assert everything() == before


def test_a_reset_that_was_killed_is_made_whole_by_the_next(project, mysql):
    mysql("create table a (id int primary key) engine MyISAM", "create table b like a")
    mysql("insert into a values (1)", "insert into b values (1)")
    keep(project, f'database = "{mysql.url}"')
    mysql("update a set id = 2", "update b set id = 2", "lock tables b read")
    code = "from tests.test_snapshots import *; import types, pathlib; "
    code += "reset(types.SimpleNamespace(path=pathlib.Path.cwd()))"
    process = project.start(sys.executable, "-c", code, PYTHONPATH=str(ROOT))
    wait_until(lambda: any("DELETE FROM `b`" in str(x) for x in mysql("show processlist")))
    process.kill()
    process.wait()
    mysql("unlock tables")
    assert mysql("select * from a") == [(1,)] != mysql("select * from b")
    reset(project)
    assert mysql("select * from a") == mysql("select * from b") == [(1,)]


@pytest.mark.parametrize("is_superuser", [True, False])
def test_postgres_gets_its_rows_and_sequences_back(project, postgres_database, is_superuser):
    url, name = postgres_database, postgres_database.rpartition("/")[2]
    if not is_superuser:
        with psycopg.connect(url, autocommit=True) as db:
            db.execute(f"create role {name} login; grant all on schema public to {name}")
        url = url.replace("shop@", f"{name}@")
    with psycopg.connect(url, autocommit=True) as db:
        db.execute("""
            create table a (id int generated always as identity primary key, v jsonb, f float8);
            create table b (id serial, a int references a on delete cascade);
            insert into a (v, f) values ('{"x": 1.10}', 0.1), (null, 'nan');
            insert into b (a) values (1)
        """)
        rows = "select array_agg(a::text order by id), (select array_agg(b::text) from b) from a"
        before = db.execute(rows).fetchall()
        keep(project, f'database = "{url}"')
        db.execute("update a set f = 2; insert into a default values; insert into b (a) values (3)")
        reset(project)
        assert db.execute(rows).fetchall() == before
        assert db.execute("insert into a default values returning id").fetchall() == [(3,)]


def test_sqlite_is_put_back_beneath_an_open_connection(project):
    db = sqlite3.connect(project.path / "app.db", isolation_level=None)
    db.execute("pragma journal_mode = wal")
    db.execute("create table a (id integer primary key autoincrement)")
    keep(project, 'database = "sqlite:///app.db"')
    db.execute("insert into a default values")
    reset(project)
    db.execute("insert into a default values")
    assert db.execute("select * from a").fetchall() == [(1,)]
    db.close()


def test_redis_gets_its_keys_and_expiries_back(project, redis_url):
    cache, other = redis.Redis.from_url(redis_url), redis.Redis.from_url(redis_url[:-1] + "1")
    cache.pipeline().hset("h", "a", 1).set("s", b"\xff", ex=500).execute()
    keep(project, f'redis = "{redis_url}"')
    cache.pipeline().hset("h", "b", 2).persist("s").lpush("new", 1).execute()
    other.set("theirs", 2)
    reset(project)
    assert (sorted(cache.keys()), cache.hgetall("h")) == ([b"h", b"s"], {b"a": b"1"})
    assert 400 < cache.ttl("s") <= 500
    assert other.get("theirs") == b"2"


def test_a_folder_is_put_back_and_no_link_is_followed(project, tmp_path):
    outside, kept = project.write("outside/precious", "mine"), project.write("up/d/a.txt", "one")
    same = project.write("up/same", "untouched")
    keep(project, 'folder = "up"')
    changed = same.stat().st_ctime_ns
    kept.unlink()
    kept.parent.rmdir()
    kept.parent.symlink_to(outside.parent)
    project.write("up/new/b.txt", "two")
    reset(project)
    assert sorted(x.name for x in (project.path / "up").rglob("*")) == ["a.txt", "d", "same"]
    assert (kept.read_text(), os.listdir(outside.parent)) == ("one", ["precious"])
    assert same.stat().st_ctime_ns == changed
    (snapshot,) = (tmp_path / ".state" / "snapshots").iterdir()
    assert stat.S_IMODE(snapshot.stat().st_mode) == 0o600


def test_only_a_disposable_state_is_written_and_only_in_its_own_place(project):
    project.write("up/a", "1")
    project.write("other/b", "2")
    keep(project, 'folder = "up"', '[state.other]\nfolder = "other"')
    added = project.write("other/c", "3")
    reset(project)
    configure(project, 'folder = "other"\ndisposable = true')
    with pytest.raises(InputError, match=r"no snapshot of the folder .*other.*harness snapshot"):
        reset(project)
    assert added.exists()


@pytest.mark.parametrize(
    ("state", "message"),
    [
        ('folder = "up"', "no [state] has `disposable = true`"),
        ('folder = "."\ndisposable = true', "is never overwritten"),
        ('command = "true"\ndisposable = true', "cannot be put back"),
        ('redis = "redis://127.0.0.1:PORT"\ndisposable = true', "Start it, or check `redis`"),
        ('database = "mysql://a:hush-hush@127.0.0.1:PORT/b"\ndisposable = true', "that it runs"),
    ],
)
def test_what_cannot_be_kept_is_explained(project, state, message):
    configure(project, state.replace("PORT", str(free_port())))
    run = project.harness("snapshot", "cassettes")
    assert (run.status, message in run.text, "hush" in run.text) == (2, True, False), run.text


def test_a_missing_snapshot_stops_the_gate_and_the_recorder_before_any_request(project, raw):
    asked = []
    service = raw(lambda request: asked.append(request) or reply()).url
    project.write("up/a", "1")
    configure(project, 'folder = "up"\ndisposable = true')
    project.cassette("cassettes/a.yaml", exchange())
    recorder = project.harness("record", "--upstream", service, "--out=cassettes", "--port=0")
    for run in (project.gate("--replica", service), recorder):
        assert run.status > 1
        assert "run `harness snapshot CASSETTES`" in run.text
    assert not asked


def test_the_shadow_never_puts_anything_back(project, raw):
    project.write("up/a", "1")
    keep(project, 'folder = "up"')
    added = project.write("up/b", "2")
    proxy = project.shadow(*(raw(lambda _: reply()).url for _ in "ab"))
    requests.get(proxy.url)
    assert (proxy.end().status, added.exists()) == (0, True)


@pytest.mark.slow
@pytest.mark.parametrize(
    "write", ["delete from parent", "truncate child", "alter table child modify n char(3)"]
)
def test_mysql_sees_each_write_to_a_table_that_had_long_been_quiet(project, mysql, write):
    mysql(
        "create table parent (id int primary key)",
        "create table child (n int, p int references parent (id) on delete cascade)",
        "insert into parent values (1)",
        "insert into child values (1, 1)",
    )
    project.write("cassettes/harness.toml", f'[state.db]\ndatabase = "{mysql.url}"')
    settings = SettingsFinder({}).for_folder(project.path / "cassettes")
    time.sleep(3.1)
    state = SideEffects(settings, "replica", started=False).follow_state(settings.state[0], 0)
    before = state.latest
    mysql(write)
    time.sleep(3.1)
    assert state.read()
    assert b'"child"' in state.changes(before, 0).answer.body


def test_mariadb_gets_its_sequences_and_versioned_tables_back(project, mysql):
    mysql("create sequence s", "create table v (n int) with system versioning")
    mysql("insert into v values (1)")
    keep(project, f'database = "{mysql.url}"')
    for _ in range(2):
        assert mysql("select nextval(s), n from v") == [(1, 1)]
        mysql("update v set n = 2", "insert into v values (3)")
        reset(project)


@pytest.mark.parametrize(
    "state",
    [
        'folder = "mistyped"',
        'redis = "redis://127.0.0.1:1/db1"',
        'redis = "redis://127.0.0.1:1?a=1"',
    ],
)
def test_a_mistyped_place_is_not_kept(project, state):
    configure(project, f"{state}\ndisposable = true")
    run = project.harness("snapshot", "cassettes")
    assert (run.status, "no folder" in run.text or "must look like" in run.text) == (2, True)


@pytest.mark.slow
def test_each_worker_gets_a_copy_of_the_snapshot(project, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(ROOT))
    workers.prepare(project.path, 4)
    before = (project.path / "app.db").stat().st_mtime_ns
    run = project.gate("-n", "2")
    assert (run.status, (project.path / "app.db").stat().st_mtime_ns) == (0, before), run.text
    project.write("cassettes/3.yaml", project.read("cassettes/3.yaml").replace("text", "title"))
    assert project.gate("-n", "2").status == 1


def test_a_skipped_path_is_not_compared_but_is_put_back(project):
    project.write("up/cache/old", "1")
    keep(project, 'folder = "up"\nskip = ["cache/", "*.lock"]')
    with contextlib.chdir(project.path):
        settings = SettingsFinder({}).for_folder(project.path / "cassettes")
        state = SideEffects(settings, "replica", started=False).follow_state(settings.state[0], 0)
        skipped = [project.write(name, "2") for name in ("up/cache/new", "up/d/a.lock")]
        assert not state.read()
        project.write("up/cached", "3")
        assert state.read()
    reset(project)
    assert [path.exists() for path in skipped] == [False, False]
    assert project.read("up/cache/old") == "1"


@pytest.mark.slow
def test_a_service_that_shows_its_path_is_not_failed_for_a_worker_s_copy(project):
    app = """
        import os
        def app(environ, start):
            start("200 OK", [])
            return [os.environ["UP"].encode() + os.environ.get("FAULT", "").encode()]
    """
    project.write("shows.py", app)
    project.write("up/a", "1")
    keep(project, 'folder = "up"', '[env]\nUP = "up"')
    for name in "ab":
        project.cassette(f"cassettes/{name}.yaml", exchange(answer=b"up"))
    runs = [project.gate("--replica=shows:app", "-n", "2", FAULT=fault) for fault in ("", "!")]
    assert [run.status for run in runs] == [0, 1], runs[0].text
