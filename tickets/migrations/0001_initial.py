import uuid

import django.db.models.deletion
import django.utils.timezone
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
            name="Amendment",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "patch",
                    models.TextField(blank=True, help_text="Empty when its section left the plan."),
                ),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                (
                    "cleared_at",
                    models.DateTimeField(
                        blank=True, help_text="When someone who may run commands saw it.", null=True
                    ),
                ),
                (
                    "card",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="amendments",
                        to="workspaces.task",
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
                (
                    "seen_by",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
            options={
                "ordering": ["id"],
            },
        ),
        migrations.CreateModel(
            name="Delivery",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("title", models.CharField(max_length=256)),
                ("step", models.CharField(default="Waiting", max_length=100)),
                ("error", models.TextField(blank=True)),
                ("output", models.TextField(blank=True, help_text="Of a hook that failed.")),
                ("commit", models.CharField(blank=True, max_length=64)),
                ("finished_at", models.DateTimeField(blank=True, null=True)),
                (
                    "requested_by",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "task",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="deliveries",
                        to="workspaces.task",
                    ),
                ),
            ],
            options={
                "verbose_name_plural": "deliveries",
                "ordering": ["id"],
            },
        ),
        migrations.CreateModel(
            name="Issue",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("tracker", models.CharField(max_length=50)),
                (
                    "target",
                    models.CharField(help_text="Such as the GitHub repository.", max_length=200),
                ),
                ("number", models.PositiveBigIntegerField(blank=True, null=True)),
                ("tracker_id", models.CharField(blank=True, max_length=100)),
                ("url", models.CharField(blank=True, max_length=2000)),
                ("first_sent_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("sent_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("title", models.TextField(blank=True)),
                ("body", models.TextField(blank=True)),
                ("is_open", models.BooleanField(default=True)),
                ("updated_at", models.DateTimeField(blank=True, null=True)),
                (
                    "finishes_card",
                    models.BooleanField(default=False, help_text="Once its agent has stopped."),
                ),
                (
                    "own_texts",
                    models.JSONField(
                        blank=True,
                        default=list,
                        help_text="Each [title, body] that banto may have left there. Any other is someone's edit.",
                    ),
                ),
                (
                    "card",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="issues",
                        to="workspaces.task",
                    ),
                ),
                (
                    "project",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="issues",
                        to="workspaces.project",
                    ),
                ),
            ],
            options={
                "ordering": ["id"],
            },
        ),
        migrations.CreateModel(
            name="LineComment",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("path", models.TextField()),
                (
                    "is_removed",
                    models.BooleanField(default=False, help_text="Its lines count in the base."),
                ),
                ("start_line", models.PositiveIntegerField()),
                ("end_line", models.PositiveIntegerField()),
                ("quote", models.TextField(blank=True)),
                ("body", models.TextField()),
                ("is_pending", models.BooleanField(default=True)),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                ("sent_at", models.DateTimeField(blank=True, null=True)),
                (
                    "author",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "task",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="line_comments",
                        to="workspaces.task",
                    ),
                ),
            ],
            options={
                "ordering": ["id"],
            },
        ),
        migrations.CreateModel(
            name="Publication",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("tracker", models.CharField(max_length=50)),
                ("target", models.CharField(blank=True, max_length=200)),
                (
                    "push",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("wanted", "Wanted"),
                            ("requested", "Requested"),
                            ("done", "Done"),
                        ],
                        max_length=20,
                    ),
                ),
                (
                    "claimed_by",
                    models.CharField(
                        blank=True, help_text="The node now working on it.", max_length=32
                    ),
                ),
                (
                    "claimed_at",
                    models.DateTimeField(blank=True, help_text="Renewed at every step.", null=True),
                ),
                ("stop_requested", models.BooleanField(default=False)),
                ("resume_at", models.DateTimeField(blank=True, null=True)),
                ("waiting_for", models.CharField(blank=True, max_length=200)),
                ("warning", models.TextField(blank=True)),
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
            name="PullRequest",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("repository", models.CharField(max_length=200)),
                ("number", models.PositiveBigIntegerField()),
                ("url", models.CharField(max_length=2000)),
                (
                    "is_plan_only",
                    models.BooleanField(default=False, help_text="Merging it finishes nothing."),
                ),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("open", "Open"),
                            ("draft", "Draft"),
                            ("merged", "Merged"),
                            ("closed", "Closed"),
                        ],
                        default="open",
                        max_length=20,
                    ),
                ),
                (
                    "checks",
                    models.CharField(
                        blank=True, help_text="pending, passing or failing.", max_length=20
                    ),
                ),
                (
                    "feedback",
                    models.JSONField(
                        blank=True, default=list, help_text="Failed checks and comments."
                    ),
                ),
                (
                    "addressed",
                    models.JSONField(
                        blank=True, default=list, help_text="The keys of those sent on."
                    ),
                ),
                (
                    "finishes_task",
                    models.BooleanField(default=False, help_text="Once its agent has stopped."),
                ),
                (
                    "answers",
                    models.JSONField(
                        blank=True, default=dict, help_text="GitHub's last, with their tags."
                    ),
                ),
                ("due_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("error", models.TextField(blank=True)),
                (
                    "opened_by",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "task",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="pull_requests",
                        to="workspaces.task",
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
                ("is_parent", models.BooleanField(default=False)),
                ("position", models.PositiveIntegerField(default=0)),
                (
                    "lines",
                    models.JSONField(
                        blank=True,
                        default=list,
                        help_text="Where the parts that it quotes begin in `revision`.",
                    ),
                ),
                ("title", models.CharField(max_length=256)),
                ("description", models.TextField(blank=True)),
                ("labels", models.JSONField(blank=True, default=list)),
                ("assignees", models.JSONField(blank=True, default=list)),
                ("milestone", models.CharField(blank=True, max_length=255)),
                ("included", models.BooleanField(default=True)),
                (
                    "edited",
                    models.JSONField(
                        blank=True,
                        default=list,
                        help_text="The fields that a person set, which proposals keep.",
                    ),
                ),
                (
                    "is_outlined",
                    models.BooleanField(
                        default=False,
                        help_text="Its blockers follow the plan's words, since nobody named any.",
                    ),
                ),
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
                ("wants_closing", models.BooleanField(default=False)),
                (
                    "outcome",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("Created", "Created"),
                            ("Updated", "Updated"),
                            ("Closed", "Closed"),
                        ],
                        help_text="Of its last publication.",
                        max_length=20,
                    ),
                ),
                ("problem", models.TextField(blank=True)),
                (
                    "sent",
                    models.JSONField(
                        blank=True, default=dict, help_text="The substance last published."
                    ),
                ),
                (
                    "links",
                    models.JSONField(
                        blank=True,
                        default=dict,
                        help_text="For each link tried, whether the tracker has it.",
                    ),
                ),
                (
                    "blockers",
                    models.ManyToManyField(blank=True, related_name="blocks", to="tickets.ticket"),
                ),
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
                    "issue",
                    models.OneToOneField(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="ticket",
                        to="tickets.issue",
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
                "ordering": ["position", "id"],
            },
        ),
        migrations.CreateModel(
            name="Watch",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("tracker", models.CharField(max_length=50)),
                ("target", models.CharField(max_length=200)),
                ("since", models.DateTimeField(default=django.utils.timezone.now)),
                ("etag", models.CharField(blank=True, max_length=300)),
                ("due_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("checked_at", models.DateTimeField(blank=True, null=True)),
                ("error", models.TextField(blank=True)),
                (
                    "project",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="watches",
                        to="workspaces.project",
                    ),
                ),
            ],
            options={
                "verbose_name_plural": "watches",
            },
        ),
        migrations.AddConstraint(
            model_name="issue",
            constraint=models.UniqueConstraint(
                fields=("project", "tracker", "target", "number"), name="one_issue"
            ),
        ),
        migrations.AddConstraint(
            model_name="publication",
            constraint=models.UniqueConstraint(
                condition=models.Q(("finished_at", None)),
                fields=("plan",),
                name="one_publication_at_a_time",
            ),
        ),
        migrations.AddConstraint(
            model_name="pullrequest",
            constraint=models.UniqueConstraint(
                fields=("task", "repository", "number"), name="one_pull_request"
            ),
        ),
        migrations.AddConstraint(
            model_name="ticket",
            constraint=models.UniqueConstraint(
                condition=models.Q(("is_parent", True)), fields=("plan",), name="one_parent"
            ),
        ),
        migrations.AddConstraint(
            model_name="watch",
            constraint=models.UniqueConstraint(
                fields=("project", "tracker", "target"), name="one_watch"
            ),
        ),
    ]
