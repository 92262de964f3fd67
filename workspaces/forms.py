from typing import Any

from django.contrib.auth.forms import BaseUserCreationForm, SetPasswordForm

from workspaces.models import User


class BriefPasswordHelp:
    """Django's own help is a list of every validator."""

    fields: dict[str, Any]

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        for name, field in self.fields.items():
            if name.endswith(("password1", "password2")):
                field.help_text = "At least 8 characters." if name.endswith("1") else ""


class NewAccountForm(BriefPasswordHelp, BaseUserCreationForm):  # type: ignore[type-arg]
    class Meta:
        model = User
        fields = ["username", "email"]
        help_texts = {"username": "", "email": "Optional. It goes on the commits you make here."}
        labels = {"email": "Email"}

    def clean_username(self) -> str:
        name: str = self.cleaned_data["username"]
        if User.objects.filter(username__iexact=name).exists():
            self.add_error("username", "That name is taken. If it is yours, sign in first.")
        return name


class NewPasswordForm(BriefPasswordHelp, SetPasswordForm):  # type: ignore[type-arg]
    pass
