"""Django's settings for the applications, and a request to one view."""

import django
from django.conf import settings
from django.core.wsgi import get_wsgi_application
from django.urls import clear_url_caches, path

from tests.frameworks.client import ask_wsgi

PAGES = ("django.template.loaders.locmem.Loader", {"page.html": "<p>{{ error }}</p>"})

settings.configure(
    ROOT_URLCONF=__name__,
    ALLOWED_HOSTS=["localhost"],
    DATABASES={"default": {"ENGINE": "django.db.backends.sqlite3", "NAME": ":memory:"}},
    SECRET_KEY="for tests",
    TEMPLATES=[{"BACKEND": "django.template.backends.django.DjangoTemplates", "OPTIONS": {"loaders": [PAGES]}}],
    REST_FRAMEWORK={"DEFAULT_AUTHENTICATION_CLASSES": [], "UNAUTHENTICATED_USER": None},
)
django.setup()
urlpatterns = []


def ask_django(view):
    urlpatterns[:] = [path("", view)]
    clear_url_caches()
    return ask_wsgi(get_wsgi_application())
