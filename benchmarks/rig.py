"""What the benchmarks share: services on loopback, and tables."""

import contextlib
import os
import tempfile
from dataclasses import replace
from pathlib import Path

from harness.model.settings import Settings
from harness.services import app_loader
from harness.services.in_process import InProcess
from harness.services.service import Service
from harness.storage.settings import SettingsFinder, replica_variables

ROOT = Path(__file__).resolve().parent.parent


def caja_settings(folder="cassettes/v2", **changes):
    return replace(SettingsFinder().for_folder(ROOT / folder), rate=0, daily=0, **changes)


@contextlib.contextmanager
def serving(settings: Settings, app="", **env):
    with Service(
        replace(settings, app=app or settings.app, env={**settings.env, **env})
    ) as service:
        service.make_ready()
        yield service


def in_process(settings: Settings):
    os.environ.update(replica_variables(settings))
    target = InProcess(lambda: app_loader.load(settings.app))
    target.start()
    return target


@contextlib.contextmanager
def scratch():
    with tempfile.TemporaryDirectory() as folder:
        os.environ["HARNESS_STATE"] = folder
        yield Path(folder)


def table(head, rows):
    for row in (head, ["-"] * len(head), *rows):
        print("| " + " | ".join(map(str, row)) + " |", flush=True)
