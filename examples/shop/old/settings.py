import os
from urllib.parse import urlsplit

SECRET_KEY = "an example's key, which guards nothing at all"
ALLOWED_HOSTS = ["127.0.0.1"]
ROOT_URLCONF = "old.views"
TIME_ZONE = "UTC"
PAYMENTS_URL = os.environ["PAYMENTS_URL"]

_url = urlsplit(os.environ.get("DATABASE_URL", "sqlite:///shop.db"))
DATABASES = {
    "default": {
        "ENGINE": f"django.db.backends.{'sqlite3' if _url.scheme == 'sqlite' else 'postgresql'}",
        "NAME": _url.path[1:],
        "USER": _url.username,
        "PASSWORD": _url.password,
        "HOST": _url.hostname,
        "PORT": _url.port,
    }
}
