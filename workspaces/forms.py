from typing import Any

from django.contrib.auth.forms import BaseUserCreationForm

from workspaces.models import User


class FirstAdminForm(BaseUserCreationForm):  # type: ignore[type-arg]
    class Meta:
        model = User
        fields = ["username", "email"]
        help_texts = {"username": "", "email": "Optional. It goes on the commits you make here."}
        labels = {"email": "Email"}

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["password1"].help_text = "At least 8 characters."
        self.fields["password2"].help_text = ""
