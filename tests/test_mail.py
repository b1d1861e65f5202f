"""The SMTP stand-in: what of a mail is compared, and who ever gets it."""

import json
import smtplib
import ssl
import time
from email.message import EmailMessage

import pytest
from aiosmtpd.controller import Controller
from hypothesis import given, settings
from hypothesis import strategies as st

from harness.effects.mail_message import as_request, as_text
from harness.secrets.mail_links import link_tokens
from tests.support.effects import later
from tests.support.wire import free_port

SETTINGS = 'settle = 0.05\n[calls.mail]\nprotocol = "smtp"\nwait = 0.1\n'


def mail(text="Señor,\nwelcome.", attached=b"\xff\0", subject="¡Hola!", **packing):
    message = EmailMessage()
    message["From"], message["To"], message["Subject"] = "a@x.test", "Bo <b@x.test>", subject
    message.set_content(text, **packing)
    message.add_attachment(attached, "image", "png", filename="a.png")
    return message


def body(message):
    return as_request("a@x.test", ["b@x.test"], bytes(message)).body


def test_how_a_mail_is_packed_is_not_compared():
    other = mail(charset="latin-1", cte="base64")
    other["Date"], other["Message-ID"], other["X-Mailer"] = "Mon, 1 Jan 2024 00:00 Z", "<1@x>", "y"
    other.replace_header("To", '"Bo"  <b@x.test>')
    assert body(other) == body(mail())


@pytest.mark.parametrize("change", [{"text": "Señor,"}, {"attached": b"\xff"}, {"subject": "Hola"}])
def test_what_its_reader_sees_is_compared(change):
    assert body(mail(**change)) != body(mail())


PIECES = [b"To: ", b"Content-Type: ", b"multipart/mixed; boundary=b", b"\r\n", b"--b", b"\xff"]
PIECES += [b"text/plain; charset=nope", b"=?utf-8?b?", b'"', b"@", b"message/rfc822", b":;", b"<"]


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.lists(st.sampled_from(PIECES), max_size=14))
def test_any_bytes_become_json_that_can_be_shown(pieces):
    request = as_request("", ["b@x.test"], b"".join(pieces))
    assert json.loads(request.body)["to"] == "b@x.test"
    assert as_text(request).endswith("\n")


def test_only_a_one_time_link_has_a_token():
    token = "cg8x2k-9f3b7c1d5e8a4b6c0d2f7a9e1b3c5d7f"
    assert list(link_tokens(f"http://x.test/reset/MQ/{token}/.")) == [token]
    assert not list(link_tokens(f"http://x.test/orders/{token} http://x.test/reset/done"))


class Inbox(list):
    async def handle_DATA(self, _server, _session, envelope):  # noqa: N802
        self.append(envelope.rcpt_tos)
        return "250 OK"


def test_only_the_oracle_s_mail_is_delivered(bench):
    inbox, port = Inbox(), free_port()
    real = Controller(inbox, "127.0.0.1", free_port(), server_hostname="localhost")
    real.start()
    bench.settings(f'{SETTINGS}port = {port}\nurl = "smtp://127.0.0.1:{real.port}"')

    def sending(*recipients):
        def send():
            with smtplib.SMTP("127.0.0.1", port, "localhost") as smtp:
                smtp.login("any", "thing")
                for each in recipients:
                    smtp.send_message(mail(), to_addrs=[each])

        return bench.service(send=send)

    try:
        assert "Mail to b@x.test." in bench.record(sending("b@x.test"), "POST /send").text
        assert bench.faults(sending("b@x.test")) == []
        assert bench.faults(sending("b@x.test", "c@x.test")) == [
            (1, "the mail to `c@x.test` is extra, the oracle sends none")
        ]
    finally:
        real.stop()
    assert inbox == [["b@x.test"]]


def test_a_client_that_distrusts_the_certificate_is_explained(bench):
    port = free_port()
    bench.settings(f"{SETTINGS}port = {port}")

    def send():
        smtp = smtplib.SMTP("127.0.0.1", port, "localhost")
        with pytest.raises(ssl.SSLError):
            smtp.starttls(context=ssl.create_default_context())

    assert "or set `starttls = false`" in bench.record(bench.service(send=send), "POST /send").text


def test_a_queued_mail_belongs_to_the_write_and_not_to_the_next_read(bench):
    port = free_port()
    bench.settings(f"{SETTINGS.replace('0.05', '0.5').replace('0.1', '0.5')}port = {port}")

    def send():
        with smtplib.SMTP("127.0.0.1", port, "localhost") as smtp:
            smtp.send_message(mail())

    oracle = bench.service(send=lambda: later(0.15, send), read=lambda: time.sleep(0.3))
    bench.record(oracle, "POST /send", "GET /read")
    assert bench.faults(bench.service(send=send)) == []
    assert bench.faults(bench.service(read=send))
