"""Read Keploy's test cases. Each is a file, and those of one test set ran one after another."""

from datetime import datetime
from typing import Any

from harness.importers.bodies import LEFT_OUT, LOST_REQUEST, exchange_with, verified, with_login
from harness.importers.source import Run, Source, reading
from harness.model.errors import InputError
from harness.model.http import Answer, Request
from harness.storage.message_parts import read_body, read_status, split_uri, utf8_headers


def is_one(document: Any) -> bool:
    return str(document.get("version")).startswith("api.keploy")


def refusal_of_mocks(source: Source) -> InputError:
    return InputError(
        f"{source.name}: Keploy's mocks, reports and gRPC tests are not read. "
        "Import the HTTP test cases, such as keploy/test-set-0/tests/*.yaml."
    )


def read(document: Any, source: Source) -> list[Run]:
    if str(document.get("kind")).lower() != "http" or str(document.get("name")).startswith("mock"):
        raise refusal_of_mocks(source)
    run = Run(source={"tool": "Keploy"})
    with reading(source, "spec"):
        asked, told = document["spec"]["req"], document["spec"]["resp"]
        row = str(document.get("name") or "")
        origin, target = split_uri(asked["url"])
        headers, body = utf8_headers(asked.get("header")), read_body(asked.get("body"))
        request = Request(asked["method"], target, with_login(headers, asked["url"]), body)
        status, headers = read_status(told["status_code"]), utf8_headers(told.get("header"))
        answer = Answer(status, headers, read_body(told.get("body")))
        if not body and (asked.get("form") or asked.get("body_ref")):
            source.note(LOST_REQUEST)
        elif told.get("body_skipped") == "true" or (told.get("binary") and not answer.body):
            source.note(LEFT_OUT)
            run.exchanges = [exchange_with(request, answer, None, origin, row, source)]
        else:
            run.exchanges = verified(request, answer, origin, row, source)
        if source.folder and asked.get("timestamp"):
            folder = source.folder.absolute()
            run.part_of = folder.parent if folder.name == "tests" else folder
            run.at = datetime.fromisoformat(asked["timestamp"]).timestamp()
    return [run]
