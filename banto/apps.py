from importlib import import_module

from django.apps import AppConfig


class BantoConfig(AppConfig):
    name = "banto"

    def ready(self) -> None:
        import_module("banto.celery")
