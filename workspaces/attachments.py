"""Images in descriptions, messages and comments, and the copies that the agent reads."""

import re
from pathlib import Path
from typing import IO

from django.conf import settings
from django.db.models import QuerySet

from workspaces import files, limits
from workspaces.errors import Refused, TooLarge
from workspaces.markdown.links import ATTACHMENT
from workspaces.models import Attachment, Message, Project, Session, Task, User

# What the model takes. Not SVG, which can hold a script.
SIGNATURES = {
    "png": rb"\x89PNG\r\n\x1a\n",
    "jpeg": rb"\xff\xd8\xff",
    "gif": rb"GIF8[79]a",
    "webp": rb"RIFF.{4}WEBP",
}


def upload(project: Project, *, by: User, name: str, file: IO[bytes]) -> Attachment:
    data = file.read(limits.IMAGE.size + 1)
    if len(data) > limits.IMAGE.size:
        raise TooLarge(f"An image can be at most {limits.IMAGE.amount}. Crop it, or scale it down.")
    found = [kind for kind, start in SIGNATURES.items() if re.match(start, data, re.DOTALL)]
    if not found:
        raise Refused("Only PNG, JPEG, GIF and WebP images can be attached.")
    name = re.sub(r"[^\w .-]", "", name).strip()[-100:] or "image"
    return project.attachments.create(name=name, format=found[0], data=data, uploaded_by=by)


def folder_of(task: Task) -> Path:
    return Path(settings.DATA_DIR, "attachments", str(task.pk))


def lay_out(session: Session) -> None:
    """Put on this node's disk each image that the session has been shown a link to."""
    folder = folder_of(session.task)
    folder.mkdir(parents=True, exist_ok=True)
    for image in _shown_to(session):
        if not files.stamp(folder / _file_name(image)):
            files.write(folder, _file_name(image), bytes(image.data))


def for_prompt(session: Session) -> str:
    folder = folder_of(session.task)
    lines = [f"- {one.markdown} is {folder / _file_name(one)}" for one in _shown_to(session)]
    opening = "# Attached images\n\nRead an image's file to see it.\n"
    return "\n".join([opening, *lines]) if lines else ""


def _shown_to(session: Session) -> QuerySet[Attachment]:
    task = session.task
    sent = session.messages.filter(role=Message.Role.USER, text__contains="/attachments/")
    texts = [session.briefing or task.description, *sent.values_list("text", flat=True)]
    uids = {uid for text in texts for uid in ATTACHMENT.findall(text)}
    return task.project.attachments.filter(uid__in=uids).defer("data").order_by("id")


def _file_name(image: Attachment) -> str:
    return f"{image.uid}.{image.format}"
