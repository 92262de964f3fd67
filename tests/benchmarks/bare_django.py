"""The guard's floor: one view that makes one insert, on banto's database settings and Daphne."""

import django
from django.conf import settings
from django.core.asgi import get_asgi_application
from django.db import connection, models
from django.http import JsonResponse
from django.urls import path

from banto import environment

settings.configure(
    ALLOWED_HOSTS=["127.0.0.1"],
    DATABASES={"default": environment.database(environment.data_dir())},
    DEFAULT_AUTO_FIELD="django.db.models.BigAutoField",
    ROOT_URLCONF=__name__,
)
django.setup()


class Call(models.Model):
    body = models.TextField()

    class Meta:
        app_label = "floor"

    def __str__(self):
        return self.body


def insert(request):
    Call.objects.create(body=request.body.decode())
    return JsonResponse({})


with connection.schema_editor() as editor:
    editor.create_model(Call)

urlpatterns = [path("", insert)]
application = get_asgi_application()
