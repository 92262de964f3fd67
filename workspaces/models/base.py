from django.db import models


class SharedRow(models.Model):
    """A row that requests change while a long job holds an older copy of it."""

    class Meta:
        abstract = True

    def update(self, **fields: object) -> None:
        """Set and save these fields alone, so that nobody else's change is undone."""
        for name, value in fields.items():
            setattr(self, name, value)
        self.save(update_fields=fields)
