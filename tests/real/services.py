"""Software that nobody here wrote, and a client for each."""

import re
import sqlite3
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import urlsplit

import requests

PASSWORD = "heron-Larch-5521"
DJANGO = "python -m gunicorn -b 127.0.0.1:{port} 'tests.real.django_site:create_app()'"


@dataclass(frozen=True)
class Real:
    command: str
    client: Callable[[str], list[str]]  # it returns the secrets that it saw
    reset: str = "restart"


def ok(answer):
    answer.raise_for_status()
    return answer


def admin(url):
    browser, secrets = requests.Session(), [PASSWORD]

    def submit(page, action, **form):
        token = re.search(r'csrfmiddlewaretoken" value="(\w+)', ok(browser.get(url + page)).text)[1]
        answer = ok(browser.post(url + action, {"csrfmiddlewaretoken": token, **form}))
        secrets.extend([token, *browser.cookies.values()])
        return answer.text

    submit("/admin/login/", "/admin/login/?next=/admin/", username="ila", password=PASSWORD)
    assert "added" in submit("/admin/auth/group/add/", "/admin/auth/group/add/", name="Cooks")
    for page in ("group/1/change", "group/1/history", "user", "user/1/change"):
        ok(browser.get(f"{url}/admin/auth/{page}/"))
    assert "Logged out" in submit("/admin/", "/admin/logout/")
    return secrets


def rest_framework(url):
    assert requests.get(f"{url}/api/users/").status_code == 401
    first = ok(requests.post(f"{url}/api/token/", json={"username": "ila", "password": PASSWORD}))
    second = ok(
        requests.post(f"{url}/api/token/refresh/", json={"refresh": first.json()["refresh"]})
    )
    client = requests.Session()
    client.headers["Authorization"] = f"Bearer {second.json()['access']}"
    for name in ("ana", "bo", "cy", "di"):
        ok(client.post(f"{url}/api/users/", json={"username": name}))
    page = "/api/users/"
    while following := ok(client.get(url + page)).json()["next"]:
        page = f"/api/users/?{urlsplit(following).query}"
    ok(client.get(f"{url}/api/users/3/"))
    for _ in "12":  # the second gets a random name
        ok(client.post(f"{url}/api/files/", files={"file": ("a.bin", b"\xff\0abc")}))
    tokens = [*first.json().values(), *second.json().values()]
    return [PASSWORD, *(token.rpartition(".")[2] for token in tokens)]


def boto(url):
    import boto3

    session = boto3.Session("AKIADUMMY", "dummy-secret-key", region_name="us-east-1")
    s3, sqs, iam = (session.client(name, endpoint_url=url) for name in ("s3", "sqs", "iam"))
    s3.create_bucket(Bucket="box")
    s3.put_bucket_versioning(Bucket="box", VersioningConfiguration={"Status": "Enabled"})
    versions = [s3.put_object(Bucket="box", Key="a", Body=b)["VersionId"] for b in (b"1", b"22")]
    assert s3.get_object(Bucket="box", Key="a", VersionId=versions[0])["Body"].read() == b"1"
    s3.list_object_versions(Bucket="box")
    upload = {"Bucket": "box", "Key": "big"}
    upload["UploadId"] = s3.create_multipart_upload(**upload)["UploadId"]
    tag = s3.upload_part(PartNumber=1, Body=b"x" * 999, **upload)["ETag"]
    s3.list_parts(**upload)
    s3.complete_multipart_upload(
        MultipartUpload={"Parts": [{"ETag": tag, "PartNumber": 1}]}, **upload
    )
    s3.head_object(Bucket="box", Key="big")
    s3.list_objects_v2(Bucket="box")
    queue = sqs.create_queue(QueueName="jobs")["QueueUrl"]
    for text in ("one", "two"):
        sqs.send_message(QueueUrl=queue, MessageBody=text)
    got = sqs.receive_message(QueueUrl=queue, MaxNumberOfMessages=2, AttributeNames=["All"])
    sqs.delete_message(QueueUrl=queue, ReceiptHandle=got["Messages"][0]["ReceiptHandle"])
    sqs.get_queue_attributes(QueueUrl=queue, AttributeNames=["All"])
    iam.create_user(UserName="ila")
    key = iam.create_access_key(UserName="ila")["AccessKey"]
    iam.list_access_keys(UserName="ila")
    iam.delete_access_key(UserName="ila", AccessKeyId=key["AccessKeyId"])
    return [key["SecretAccessKey"]]


def make_database(path: Path, factor: int = 1):
    path.unlink(missing_ok=True)
    rows = [
        (n, f"Tea <{n}>", "green" if n % 3 else "black", factor * (n + 0.5)) for n in range(1, 9)
    ]
    with sqlite3.connect(path) as db:
        db.execute("create table items (id integer primary key, name, kind, price)")
        db.executemany("insert into items values (?, ?, ?, ?)", rows)
    db.close()


def datasette(url):
    paths = "/ /shop /shop/items /shop/items/2 /shop/items?_facet=kind&_sort_desc=price /shop.json"
    paths += " /shop/items.json /shop/items.json?_shape=array&_size=3 /shop/items/2.json"
    paths += " /shop/items.csv /shop/items.csv?kind=black /shop?sql=select+max(price)+from+items"
    for path in paths.split():
        ok(requests.get(url + path, allow_redirects=False))
    assert requests.get(f"{url}/shop/none").status_code == 404
    return []


SERVICES = {
    "django-admin": Real(DJANGO, admin),
    "rest-framework": Real(DJANGO, rest_framework),
    "moto": Real("python -m moto.server -H 127.0.0.1 -p {port}", boto, "POST /moto-api/reset"),
    "datasette": Real("python -m datasette shop.db -h 127.0.0.1 -p {port}", datasette, "none"),
}
