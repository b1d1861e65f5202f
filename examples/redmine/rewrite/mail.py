"""Send a user one of Redmine's notifications."""

import os
import smtplib
from email.message import EmailMessage
from urllib.parse import urlsplit

from flask import g

from .database import row

SENDER = "redmine@example.net"


def send(user_id: int, headers: dict[str, str], text: str) -> None:
    address = row("SELECT address FROM email_addresses WHERE user_id = %s AND is_default", user_id)
    common = {
        "To": address["address"],
        "List-Id": "<redmine.example.net>",
        "Auto-Submitted": "auto-generated",
        "X-Auto-Response-Suppress": "All",
        "X-Redmine-Host": "localhost:3000",
        "X-Redmine-Site": "Redmine",
        "X-Redmine-Sender": g.user["login"],
    }
    message = EmailMessage()
    for name, value in (common | headers).items():
        message[name] = value
    message.set_content(text)
    server = urlsplit(os.environ["MAIL_URL"])
    with smtplib.SMTP(server.hostname or "", server.port or 25) as smtp:
        smtp.send_message(message)
