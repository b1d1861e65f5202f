"""The original shop, in Django: gunicorn old:application"""

import os

from django.core.wsgi import get_wsgi_application

os.environ["DJANGO_SETTINGS_MODULE"] = "old.settings"
application = get_wsgi_application()
