"""From nothing to learnt cassettes, with the commands that a user would type."""

import os

from harness.model.settings import Settings
from harness.services.service import Service
from tests.real.services import PASSWORD, make_database
from tests.support.project import ROOT

ENVIRONMENT = {
    "PASSWORD": PASSWORD,
    "PYTHONPATH": str(ROOT),
    "AWS_EC2_METADATA_DISABLED": "true",
    "AWS_CONFIG_FILE": os.devnull,
    "AWS_SHARED_CREDENTIALS_FILE": os.devnull,
    "AWS_REQUEST_CHECKSUM_CALCULATION": "when_required",
}


def record(project, real):
    """Returns the secrets that the client saw."""
    make_database(project.path / "shop.db")
    project.write("cassettes/harness.toml", f'reset = "{real.reset}"\nstart_timeout = 60\n')
    with Service(Settings(project.path, command=real.command, start_timeout=60)) as oracle:
        oracle.make_ready()
        proxy = project.recorder(oracle.origin)
        secrets = real.client(proxy.url)
        assert proxy.end().status == 0
    return secrets


def learn(project, real):
    return project.harness("learn", "cassettes", "--upstream-command", real.command)
