"""Stock Django, with its admin, and Django REST framework with simplejwt, on a new database."""

import os
import tempfile

import django
from django.conf import settings

FOLDER = tempfile.TemporaryDirectory(dir=".")
APPS = ("admin", "auth", "contenttypes", "sessions", "messages")
settings.configure(
    SECRET_KEY="for this test alone, and long enough for HS256",
    ALLOWED_HOSTS=["*"],
    ROOT_URLCONF=__name__,
    INSTALLED_APPS=[*(f"django.contrib.{app}" for app in APPS), "rest_framework"],
    DATABASES={"default": {"ENGINE": "django.db.backends.sqlite3", "NAME": f"{FOLDER.name}/db"}},
    MIDDLEWARE=[
        "django.middleware.security.SecurityMiddleware",
        "django.contrib.sessions.middleware.SessionMiddleware",
        "django.middleware.common.CommonMiddleware",
        "django.middleware.csrf.CsrfViewMiddleware",
        "django.contrib.auth.middleware.AuthenticationMiddleware",
        "django.contrib.messages.middleware.MessageMiddleware",
        "django.middleware.clickjacking.XFrameOptionsMiddleware",
    ],
    TEMPLATES=[
        {
            "BACKEND": "django.template.backends.django.DjangoTemplates",
            "APP_DIRS": True,
            "OPTIONS": {
                "context_processors": [
                    "django.template.context_processors.request",
                    "django.contrib.auth.context_processors.auth",
                    "django.contrib.messages.context_processors.messages",
                ]
            },
        }
    ],
    PASSWORD_HASHERS=["django.contrib.auth.hashers.MD5PasswordHasher"],
    STATIC_URL="/static/",
    MEDIA_ROOT=FOLDER.name,
    MEDIA_URL="/media/",
    REST_FRAMEWORK={
        "DEFAULT_AUTHENTICATION_CLASSES": [
            "rest_framework_simplejwt.authentication.JWTAuthentication"
        ],
        "DEFAULT_PERMISSION_CLASSES": ["rest_framework.permissions.IsAuthenticated"],
        "DEFAULT_PAGINATION_CLASS": "rest_framework.pagination.CursorPagination",
        "PAGE_SIZE": 2,
    },
    SIMPLE_JWT={"ROTATE_REFRESH_TOKENS": True, "UPDATE_LAST_LOGIN": True},
)
django.setup()
urlpatterns = []


def create_app():
    from django.contrib import admin
    from django.contrib.auth.models import User
    from django.core.files.storage import default_storage
    from django.core.management import call_command
    from django.core.wsgi import get_wsgi_application
    from django.urls import include, path
    from rest_framework import decorators, pagination, response, routers, serializers, viewsets
    from rest_framework_simplejwt import views

    class Person(serializers.HyperlinkedModelSerializer):
        class Meta:
            model = User
            fields = ("url", "id", "username", "date_joined", "last_login")

    class Newest(pagination.CursorPagination):
        ordering = "-date_joined"

    class People(viewsets.ModelViewSet):
        queryset, serializer_class, pagination_class = User.objects.all(), Person, Newest

    @decorators.api_view(["POST"])
    def upload(request):
        name = default_storage.save(request.data["file"].name, request.data["file"])
        url = request.build_absolute_uri(default_storage.url(name))
        return response.Response({"url": url, "size": default_storage.size(name)}, 201)

    router = routers.DefaultRouter()
    router.register("users", People)
    urlpatterns.extend(
        [
            path("admin/", admin.site.urls),
            path("api/token/", views.TokenObtainPairView.as_view()),
            path("api/token/refresh/", views.TokenRefreshView.as_view()),
            path("api/files/", upload),
            path("api/", include(router.urls)),
        ]
    )
    call_command("migrate", verbosity=0)
    User.objects.create_superuser("ila", password=os.environ["PASSWORD"])
    return get_wsgi_application()
