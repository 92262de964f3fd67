from importlib import import_module

from django.apps import AppConfig, apps
from django.contrib import admin
from django.contrib.admin import apps as admin_apps


class BantoConfig(AppConfig):
    name = "banto"

    def ready(self) -> None:
        import_module("banto.celery")
        import_module("banto.sign_ins")


class AdminConfig(admin_apps.AdminConfig):
    default = False
    default_site = "banto.admin_site.Site"

    def ready(self) -> None:
        super().ready()
        admin.site.unregister(apps.get_model("auth.Group"))  # Rights come from roles alone.
