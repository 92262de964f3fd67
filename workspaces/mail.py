"""Sending inbox items by e-mail."""

import logging
from datetime import timedelta

from django.conf import settings
from django.core.mail import EmailMessage
from django.urls import reverse
from django.utils import timezone

from workspaces import inbox, nodes
from workspaces.models import Notification

logger = logging.getLogger(__name__)
RETRY_AFTER = timedelta(minutes=5)
GIVE_UP_AFTER = timedelta(days=1)


def send_due() -> None:
    due = Notification.objects.filter(mail_due_at__lte=timezone.now())
    for item in due.select_related("user", "task__project").order_by("id")[:100]:
        # Putting it off is the claim, and also the retry should this process die.
        if not due.filter(pk=item.pk).update(mail_due_at=timezone.now() + RETRY_AFTER):
            continue
        try:
            if _is_still_wanted(item):
                _message(item).send()
        except (OSError, ValueError) as error:  # SMTP's own errors are OSErrors
            logger.warning(
                "Could not mail %s through %s: %s", item.user, settings.EMAIL_HOST, error
            )
        else:
            Notification.objects.filter(pk=item.pk).update(mail_due_at=None)


def resend_lost_jobs() -> None:
    if (
        settings.EMAIL_HOST
        and Notification.objects.filter(mail_due_at__lte=timezone.now()).exists()
    ):
        nodes.enqueue("workspaces.jobs.send_mail")


def _is_still_wanted(item: Notification) -> bool:
    is_fresh = timezone.now() - item.created_at < GIVE_UP_AFTER
    return is_fresh and item.user.wants_email and inbox.unread_for(item.user).contains(item)


def _message(item: Notification) -> EmailMessage:
    paragraphs = [
        f"{item.title}\n{item.task}",
        item.excerpt,
        nodes.public_url(item.get_absolute_url()),
        f"-- \nTo stop these messages: {nodes.public_url(reverse('profile'))}",
    ]
    return EmailMessage(
        subject=" ".join(f"[{item.task.key}] {item.title}".split())[:200],
        body="\n\n".join(filter(None, paragraphs)),
        to=[item.user.email],
        headers={"Auto-Submitted": "auto-generated"},
    )
