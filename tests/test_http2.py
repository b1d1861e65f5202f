"""HTTP/2 on either side of the recorder, and in the gate."""

import random
import subprocess

import pytest
import trustme

from tests.support.project import wait_until
from tests.support.wire import free_port, is_up

LARGE = random.Random(1).randbytes(1_200_000)
SERVER = """
    const fs = require("fs"), [port, how] = process.argv.slice(2), http2 = require("http2");
    function answer(request, response) {
      response.setHeader("x-path", request.url + (process.env.FAULT || ""));
      request.pipe(response);
    }
    const pem = fs.readFileSync("server.pem");
    ({
      http1: () => require("http").createServer(answer),
      http2: () => http2.createServer(answer),
      tls: () => http2.createSecureServer({ key: pem, cert: pem }, answer),
    })[how]().listen(port, "127.0.0.1");
"""


@pytest.fixture
def start(project, program):
    authority = trustme.CA()
    authority.cert_pem.write_to_path(project.path / "ca.pem")
    pem = authority.issue_cert("127.0.0.1").private_key_and_cert_chain_pem
    project.write("server.pem", pem.bytes())
    project.write("cassettes/harness.toml", 'ca_file = "../ca.pem"')
    project.write("server.js", SERVER)
    project.write("large", LARGE)

    def started(how, **env):
        project.start(program("node"), "server.js", port := free_port(), how, **env)
        wait_until(lambda: is_up(port))
        return f"http{'s' * (how == 'tls')}://127.0.0.1:{port}"

    return started


@pytest.mark.slow
@pytest.mark.parametrize(("old", "new"), [("http2", "http1"), ("http1", "tls"), ("tls", "http2")])
def test_a_recording_over_one_version_gates_the_other(project, program, start, old, new):
    proxy = project.recorder(start(old))
    secure = proxy.url.replace("http", "https")

    def output(*argv):
        return subprocess.run(argv, cwd=project.path, capture_output=True, check=True).stdout

    curl = program("curl"), "-sk", "-m", "30", "--data-binary", "@large"
    assert output(*curl, "--http2-prior-knowledge", f"{proxy.url}/a") == LARGE
    assert output(*curl[:2], "--http2", "-d", "b", "-w", " %{http_version}", secure) == b"b 2"
    assert output(*curl[:2], "--http2", "-d", "c", proxy.url) == b"c"
    project.write("small", "d")
    assert output(program("nghttp"), "-m", "20", "-d", "small", f"{proxy.url}/d") == b"d" * 20
    assert proxy.end().status == 0
    right, wrong = (project.gate(f"--replica={start(new, FAULT=x)}") for x in ("", "!"))
    assert (right.status, wrong.status) == (0, 1), right.text
    assert project.report()["summary"]["differing"] == 23
