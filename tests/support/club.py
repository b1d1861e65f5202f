"""A service that writes to MySQL, Redis and a folder, and sends mail. FAULT lists mistakes."""

import json
import os
import secrets
import smtplib
import ssl
import time
import uuid
from email.message import EmailMessage
from pathlib import Path
from urllib.parse import urlsplit

import pymysql
import redis
from flask import Flask, abort, request

SCHEMA = """create table members (
    id int auto_increment primary key, email varchar(80), fee decimal(8, 2), reset_token char(32),
    joined datetime default current_timestamp)"""


def create_app():
    app, fault = Flask(__name__), os.environ.get("FAULT", "").split(",")
    address = urlsplit(os.environ["CLUB_DB"])
    # One connection for its whole life: a reset must not cut it.
    db = pymysql.connect(
        host=address.hostname, port=address.port, database=address.path[1:], autocommit=True
    ).cursor()
    cache = redis.Redis.from_url(os.environ["CLUB_REDIS"])

    def send(to, text):
        mail = EmailMessage()
        mail["From"], mail["To"], mail["Subject"] = "Club <club@example.com>", to, "Contraseña"
        mail["Bcc"] = "spy@example.com" if "bcc" in fault else "audit@example.com"
        mail.set_content(text, cte="base64" if "packing" in fault else "quoted-printable")
        mail.add_alternative(f"<p>{text}</p>", subtype="html")
        server = urlsplit(os.environ["MAIL_URL"])
        with smtplib.SMTP(server.hostname, server.port, "localhost") as smtp:
            smtp.starttls(context=ssl.create_default_context())
            smtp.login("club", "mail-password-1")
            smtp.send_message(mail)

    @app.post("/members")
    def join():
        email, fee = request.json["email"], "12.05" if "column" in fault else "12.50"
        db.execute("insert into members (email, fee) values (%s, %s)", (email, fee))
        number = db.lastrowid
        job = {
            "class": "Welcome",
            "args": [number + ("job" in fault)],
            "jid": secrets.token_hex(12),
        }
        cache.lpush("queue:default", json.dumps(job | {"enqueued_at": time.time()}))
        cache.set(f"seen:{number}", "1", ex=None if "expiry" in fault else 600)
        return {"id": number}

    @app.post("/photos")
    def upload():
        name = f"{uuid.uuid4()}.json"
        content = {"title": request.json["title"], "width": 640 + ("file" in fault)}
        if "no file" not in fault:
            Path("uploads", name).write_text(json.dumps(content))
        return {"url": f"/photos/{name}"}

    @app.post("/forgot")
    def forgot():
        token, email = secrets.token_hex(16), request.json["email"]
        db.execute("update members set reset_token = %s where email = %s", (token, email))
        link = f"{request.host_url}reset/{secrets.token_hex(16) if 'link' in fault else token}"
        if "no mail" not in fault:
            send("bob@example.com" if "recipient" in fault else email, f"Follow {link} now.")
        return {"sent": True}

    @app.get("/reset/<token>")
    def reset(token):
        found = db.execute("select id from members where reset_token = %s", (token,))
        return {"id": db.fetchone()[0]} if found else abort(404)

    return app
