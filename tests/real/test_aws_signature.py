"""Our AWS Signature 4 agrees with botocore's, and signs only with the request's own key."""

from urllib.parse import urlsplit

import pytest
from botocore import auth
from botocore.awsrequest import AWSRequest
from botocore.credentials import Credentials

from harness.model.http import Answer, Request
from harness.model.settings import Settings
from harness.secrets import aws_signature
from harness.services.signing import Signer

SIGNERS = [(auth.S3SigV4Auth, "s3"), (auth.S3SigV4QueryAuth, "s3"), (auth.SigV4Auth, "execute-api")]


def signed_by_botocore(kind, service, key_id="dummy-id"):
    url = "http://127.0.0.1:1/b/a%20%C3%A9.txt?z=1&prefix=a%2Fb&uploads"
    body = b"" if kind is auth.S3SigV4QueryAuth else b"content"
    made = AWSRequest("PUT", url, {"X-Amz-Meta-A": "two  blanks"}, body)
    kind(Credentials(key_id, "dummy-secret"), service, "eu-west-1").add_auth(made)
    parts = urlsplit(made.url)
    headers = (("Host", parts.netloc), *made.headers.items())
    return Request("PUT", f"{parts.path}?{parts.query}", headers, body)


def is_valid(request, secret="dummy-secret"):
    return aws_signature.is_valid(request, aws_signature.read(request), secret)


@pytest.mark.parametrize(("kind", "service"), SIGNERS)
def test_a_request_is_signed_anew_for_another_host(kind, service, monkeypatch):
    keys = {"AWS_ACCESS_KEY_ID": "dummy-id", "AWS_SECRET_ACCESS_KEY": "dummy-secret"}
    for name, value in keys.items():
        monkeypatch.setenv(name, value)
    signer, request = Signer(Settings()), signed_by_botocore(kind, service)
    assert (is_valid(request), is_valid(request, "another")) == (True, False)
    moved = signer.for_replay(request, "http://127.0.0.1:2", Answer(200))
    assert (moved.headers[0][1], is_valid(moved)) == ("127.0.0.1:2", True)
    refused = Answer(403, (), b"<Code>SignatureDoesNotMatch</Code>")
    assert signer.for_replay(request, "http://127.0.0.1:2", refused) == request
    foreign = signed_by_botocore(kind, service, "another-id")
    assert signer.for_replay(foreign, "http://127.0.0.1:2", Answer(200)) == foreign
