"""The admin panel, as a signed-in browser uses it."""

from django.test import Client
from django.urls import reverse


def url_of(model, page="changelist", *args):
    return reverse(f"admin:{model._meta.app_label}_{model._meta.model_name}_{page}", args=args)


class Panel(Client):
    def __init__(self, user):
        super().__init__()
        self.force_login(user)

    def act(self, action, *rows, **fields):
        body = {"action": action, "_selected_action": [row.pk for row in rows], **fields}
        return self.post(url_of(rows[0]), body, follow=True)

    def remove(self, row):
        return self.post(url_of(row, "delete", row.pk), {"post": "yes"}, follow=True)

    def change(self, row, **changes):
        """Submit the row's form as it is shown, but for `changes`."""
        url = url_of(row, "change", row.pk)
        values = {field.name: field.value() for field in self.get(url).context["adminform"].form}
        body = {name: value for name, value in (values | changes).items() if value is not None}
        return self.post(url, body, follow=True)


def said(response, level):
    """The page's messages of one level, such as "error"."""
    return " ".join(str(one) for one in response.context["messages"] if one.level_tag == level)
