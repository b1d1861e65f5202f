"""The `oracle_session` fixture: a requests.Session whose only way out is the recorder."""

import io
from collections.abc import Iterator
from http.client import HTTPResponse
from pathlib import Path
from types import SimpleNamespace
from typing import Any
from urllib.parse import urljoin

import pytest
import requests
import urllib3
from requests.adapters import HTTPAdapter

from harness.model.errors import HarnessError, InputError
from harness.model.http import Request, without
from harness.proxy.record.recorder import Recorder
from harness.services.oracle import Oracle
from harness.storage.cassettes import slug
from harness.storage.files import display
from harness.storage.folder_secrets import FolderSecrets
from harness.storage.message_parts import client_body, split_uri, wire_value
from harness.storage.settings import SettingsFinder

_SECRETS = pytest.StashKey[FolderSecrets]()  # one value has one name, in all tests


class _Adapter(HTTPAdapter):
    def __init__(self, recorder: Recorder, origin: str) -> None:
        super().__init__()
        self._recorder, self._origin = recorder, origin

    def send(self, request: requests.PreparedRequest, *_: Any, **__: Any) -> requests.Response:
        origin, target = split_uri((request.url or "").partition("#")[0])
        if origin != self._origin:
            pytest.fail(f"oracle_session only asks {self._origin}, not {origin}.", pytrace=False)
        headers = tuple((name, wire_value(value)) for name, value in request.headers.items())
        method, body = request.method or "GET", client_body(request.body)
        try:
            answer = self._recorder.exchange(Request(method, target, headers, body))
        except HarnessError as error:
            raise pytest.fail.Exception(str(error), pytrace=False) from None
        # requests reads cookies from an http.client response, so the answer becomes one.
        lines = [f"HTTP/1.1 {answer.status} {answer.reason}"]
        lines += map(": ".join, without(answer.headers, "transfer-encoding"))
        wire = io.BytesIO("\r\n".join([*lines, "", ""]).encode("latin-1") + answer.body)
        socket: Any = SimpleNamespace(makefile=lambda *_: wire)
        parsed = HTTPResponse(socket, method=method)
        parsed.begin()
        raw = urllib3.HTTPResponse(
            parsed,
            urllib3.HTTPHeaderDict(parsed.getheaders()),
            answer.status,
            reason=answer.reason,
            preload_content=False,
            original_response=parsed,
            request_method=method,
        )
        return self.build_response(request, raw)


class _Session(requests.Session):
    def __init__(self, recorder: Recorder, origin: str) -> None:
        super().__init__()
        self._origin = origin
        self.trust_env = False
        for scheme in ("http://", "https://"):
            self.mount(scheme, _Adapter(recorder, origin))

    def prepare_request(self, request: requests.Request) -> requests.PreparedRequest:
        request.url = urljoin(self._origin, str(request.url))
        return super().prepare_request(request)

    def get_redirect_target(self, resp: requests.Response) -> None:
        """Follow no redirect, so that it is recorded as it is."""


def record_test(request: pytest.FixtureRequest) -> Iterator[requests.Session]:
    option = request.config.option
    if not option.oracle_upstream:
        pytest.skip("records against the oracle: pass --oracle-upstream=URL")
    out, name = Path(option.oracle_out), request.node.name.removeprefix("test_")
    if (path := out / f"{slug(name)}.yaml").exists() and not option.oracle_overwrite:
        pytest.skip(f"{display(path)} exists: pass --oracle-overwrite to record it again")
    try:
        settings = SettingsFinder().for_folder(out)
        with Oracle(option.oracle_upstream, settings) as oracle, oracle.scenario(settings):
            if _SECRETS not in request.config.stash:
                request.config.stash[_SECRETS] = FolderSecrets(settings, out)
            secrets = request.config.stash[_SECRETS]
            recorder = Recorder(oracle, settings, out, option.oracle_overwrite, name, secrets)
            with _Session(recorder, oracle.origin) as session:
                yield session
            recorder.close()
            if recorder.tallies.without_reset:
                raise InputError("a reset failed, and the requests after it were not recorded.")
            if recorder.tallies.problems:
                raise InputError(recorder.tallies.problems[0])
    except HarnessError as error:
        raise pytest.fail.Exception(str(error), pytrace=False) from None
    if (names := recorder.redactor.to_set) and not settings.secrets_file:
        advice = f"To replay {display(path)}, set {', '.join(names)}."
        request.node.warn(pytest.PytestWarning(advice))
