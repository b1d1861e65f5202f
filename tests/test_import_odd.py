"""One odd entry never refuses a file, and nothing is dropped in silence."""

import json

import pytest

URL = "http://ila:dummy%40pass@old.test/me"
LOGIN = "aWxhOmR1bW15QHBhc3M="


def har(url, status):
    content = {"text": "ok", "size": 2}
    response = {"status": status, "headers": [], "content": content}
    return {"request": {"method": "GET", "url": url, "headers": []}, "response": response}


def vcr(url, status):
    response = {"status": {"code": status}, "headers": {}, "body": {"string": "ok"}}
    return {"request": {"method": "GET", "uri": url, "headers": {}}, "response": response}


def go_vcr(url, status):
    return {"request": {"method": "GET", "url": url}, "response": {"code": status, "body": "ok"}}


def postman(url, status):
    return {"name": "me", "request": {"url": url}, "response": [{"code": status, "body": "ok"}]}


def row(url, status):
    return json.dumps({"method": "GET", "path": url, "status": status, "response_body": "ok"})


def both(entry):
    return [entry("http://old.test/odd", "fine"), entry(URL, 200)]


FILES = {
    "entry 1": json.dumps({"log": {"entries": both(har)}}),
    "interaction 1": json.dumps({"version": 1, "interactions": both(vcr)}),
    "skipped interaction 1": json.dumps({"version": 2, "interactions": both(go_vcr)}),
    "interaction 1,": json.dumps({"recorded_with": "VCR", "http_interactions": both(vcr)}),
    "the item `me`": json.dumps({"info": {}, "item": both(postman)}),
    "line 1": "\n".join(both(row)),
}


@pytest.mark.parametrize("place", FILES)
def test_an_odd_entry_is_skipped_and_a_login_in_the_address_is_kept(project, place):
    run = project.harness("import", project.write("old", FILES[place]), "--out", "cassettes")
    assert (run.status, place in run.text, "1 × skipped" in run.text) == (0, True, True), run.text
    ((exchange,),) = [cassette.exchanges for cassette in project.load()]
    assert ("Authorization", "Basic ${AUTH_TOKEN}") in exchange.request.headers
    assert not any(text in project.text_of("cassettes") for text in ("dummy", LOGIN))


def test_a_file_with_only_odd_entries_is_refused(project):
    file = project.write("old.har", json.dumps({"log": {"entries": both(har)[:1]}}))
    run = project.harness("import", file, "--out", "cassettes")
    assert (run.status, "entry 1" in run.text, "status" in run.text) == (2, True, True)
