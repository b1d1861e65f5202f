"""MinIO: an object store, in Go. Its client signs each request, Host included."""

import os

from benchmarks.census.subject import PASSWORD, Plant, Subject, Visitor

KEYS = {"AWS_ACCESS_KEY_ID": "dummy-admin", "AWS_SECRET_ACCESS_KEY": PASSWORD}
SCRIPT = """
    export MINIO_ROOT_USER=dummy-admin MINIO_ROOT_PASSWORD=$PASSWORD
    export MINIO_UPDATE=off MINIO_BROWSER=off MINIO_CALLHOME_ENABLE=off
    mkdir $DATA/drive
    exec $PREFIX/bin/minio server --quiet --address 127.0.0.1:$PORT $DATA/drive
"""


def client(ask: Visitor) -> None:
    import boto3  # only this service needs it
    from botocore.config import Config

    config = Config(signature_version="s3v4", retries={"total_max_attempts": 1}, proxies={})
    s3 = boto3.client("s3", "us-east-1", endpoint_url=ask.url, config=config)
    s3.create_bucket(Bucket="shop")
    for name in ("a.txt", "dir/b c.txt"):
        s3.put_object(Bucket="shop", Key=name, Body=b"tea", Metadata={"colour": "green"})
    s3.head_object(Bucket="shop", Key="a.txt")
    s3.get_object(Bucket="shop", Key="dir/b c.txt")["Body"].read()
    s3.copy_object(Bucket="shop", Key="c.txt", CopySource="shop/a.txt")
    large = {"Bucket": "shop", "Key": "large"}
    large["UploadId"] = s3.create_multipart_upload(**large)["UploadId"]
    parts = [{"PartNumber": 1, "ETag": s3.upload_part(**large, PartNumber=1, Body=b"jam")["ETag"]}]
    s3.complete_multipart_upload(**large, MultipartUpload={"Parts": parts})
    s3.list_objects_v2(Bucket="shop")
    ask(f"GET {s3.generate_presigned_url('get_object', {'Bucket': 'shop', 'Key': 'a.txt'})}")
    ask("GET /shop/a.txt", 403)
    s3.delete_object(Bucket="shop", Key="a.txt")
    s3.list_buckets()


PLANTS = (
    Plant("list-type=2", "<Size>3<", "<Size>4<"),
    Plant("list-type=2", r"<LastModified>20\d\d", "<LastModified>2019"),
    Plant("HEAD /shop/a.txt", "^green$", "blue"),
)
NO_OTHER_SOURCE = {"AWS_EC2_METADATA_DISABLED": "true", "AWS_CONFIG_FILE": os.devnull}
HEALTH = "GET /minio/health/cluster"
SUBJECT = Subject(
    "minio", "conda", ("minio-server",), SCRIPT, client, PLANTS, HEALTH, KEYS | NO_OTHER_SOURCE
)
