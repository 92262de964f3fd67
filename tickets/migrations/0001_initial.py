import uuid

import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("planning", "0001_initial"),
        ("workspaces", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Publication",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "repository",
                    models.CharField(blank=True, help_text="Blank for cards only.", max_length=200),
                ),
                (
                    "claimed_by",
                    models.CharField(
                        blank=True, help_text="The node now working on it.", max_length=32
                    ),
                ),
                ("resume_at", models.DateTimeField(blank=True, null=True)),
                ("waiting_for", models.CharField(blank=True, max_length=200)),
                ("error", models.TextField(blank=True)),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                ("finished_at", models.DateTimeField(blank=True, null=True)),
                (
                    "confirmed_by",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "plan",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="publications",
                        to="planning.plan",
                    ),
                ),
                (
                    "revision",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="planning.revision",
                    ),
                ),
            ],
            options={
                "ordering": ["id"],
            },
        ),
        migrations.CreateModel(
            name="Ticket",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("key", models.UUIDField(default=uuid.uuid4, editable=False, unique=True)),
                ("position", models.PositiveIntegerField()),
                ("title", models.CharField(max_length=256)),
                (
                    "section",
                    models.TextField(
                        blank=True, help_text="The plan heading that the issue quotes."
                    ),
                ),
                (
                    "section_twin",
                    models.PositiveIntegerField(
                        default=0, help_text="How many headings with the same text come before it."
                    ),
                ),
                ("description", models.TextField(blank=True)),
                ("labels", models.JSONField(blank=True, default=list)),
                ("milestone", models.CharField(blank=True, max_length=255)),
                (
                    "is_edited",
                    models.BooleanField(
                        default=False, help_text="By a person, so proposals keep it."
                    ),
                ),
                ("included", models.BooleanField(default=True)),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("draft", "Draft"),
                            ("publishing", "Publishing"),
                            ("unknown", "Unknown"),
                            ("published", "Published"),
                            ("failed", "Failed"),
                        ],
                        default="draft",
                        max_length=20,
                    ),
                ),
                (
                    "sent_at",
                    models.DateTimeField(
                        blank=True,
                        help_text="Set while an issue for it may exist unknown to banto.",
                        null=True,
                    ),
                ),
                ("sent_body", models.TextField(blank=True)),
                (
                    "repository",
                    models.CharField(blank=True, help_text="Where it was sent.", max_length=200),
                ),
                ("number", models.PositiveIntegerField(blank=True, null=True)),
                ("url", models.CharField(blank=True, max_length=2000)),
                (
                    "issue_id",
                    models.CharField(blank=True, help_text="The tracker's own id.", max_length=100),
                ),
                ("problem", models.TextField(blank=True)),
                (
                    "card",
                    models.OneToOneField(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="ticket",
                        to="workspaces.task",
                    ),
                ),
                (
                    "plan",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="tickets",
                        to="planning.plan",
                    ),
                ),
                (
                    "publication",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="tickets",
                        to="tickets.publication",
                    ),
                ),
            ],
            options={
                "ordering": ["position", "id"],
            },
        ),
        migrations.AddConstraint(
            model_name="publication",
            constraint=models.UniqueConstraint(
                condition=models.Q(("finished_at", None)),
                fields=("plan",),
                name="one_publication_at_a_time",
            ),
        ),
    ]
