import uuid

import django.contrib.auth.models
import django.contrib.auth.validators
import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("auth", "0012_alter_user_first_name_max_length"),
    ]

    operations = [
        migrations.CreateModel(
            name="Node",
            fields=[
                ("id", models.CharField(max_length=32, primary_key=True, serialize=False)),
                ("name", models.CharField(max_length=255)),
                ("url", models.CharField(blank=True, max_length=255)),
                (
                    "hook_url",
                    models.CharField(
                        blank=True, help_text="On the node's own loopback.", max_length=255
                    ),
                ),
                ("key_fingerprint", models.CharField(blank=True, max_length=64)),
                (
                    "max_agents",
                    models.PositiveIntegerField(
                        default=0, help_text="With none, it serves pages only."
                    ),
                ),
                (
                    "credential",
                    models.CharField(blank=True, help_text="What its agents use.", max_length=255),
                ),
                ("is_up", models.BooleanField(default=False, verbose_name="up")),
                ("seen_at", models.DateTimeField(blank=True, null=True)),
                (
                    "hourly_at",
                    models.DateTimeField(
                        blank=True,
                        help_text="When it last did the hourly work for all nodes.",
                        null=True,
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="User",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("password", models.CharField(max_length=128, verbose_name="password")),
                (
                    "last_login",
                    models.DateTimeField(blank=True, null=True, verbose_name="last login"),
                ),
                (
                    "is_superuser",
                    models.BooleanField(
                        default=False,
                        help_text="Designates that this user has all permissions without explicitly assigning them.",
                        verbose_name="superuser status",
                    ),
                ),
                (
                    "username",
                    models.CharField(
                        error_messages={"unique": "A user with that username already exists."},
                        help_text="Required. 150 characters or fewer. Letters, digits and @/./+/-/_ only.",
                        max_length=150,
                        unique=True,
                        validators=[django.contrib.auth.validators.UnicodeUsernameValidator()],
                        verbose_name="username",
                    ),
                ),
                (
                    "first_name",
                    models.CharField(blank=True, max_length=150, verbose_name="first name"),
                ),
                (
                    "last_name",
                    models.CharField(blank=True, max_length=150, verbose_name="last name"),
                ),
                (
                    "email",
                    models.EmailField(blank=True, max_length=254, verbose_name="email address"),
                ),
                (
                    "is_staff",
                    models.BooleanField(
                        default=False,
                        help_text="Designates whether the user can log into this admin site.",
                        verbose_name="staff status",
                    ),
                ),
                (
                    "is_active",
                    models.BooleanField(
                        default=True,
                        help_text="Designates whether this user should be treated as active. Unselect this instead of deleting accounts.",
                        verbose_name="active",
                    ),
                ),
                (
                    "date_joined",
                    models.DateTimeField(
                        default=django.utils.timezone.now, verbose_name="date joined"
                    ),
                ),
                (
                    "may_run_commands",
                    models.BooleanField(
                        default=False,
                        help_text="Lets this person start Feature, Bugfix and Terminal sessions, and otherwise cause commands to run as the server's user. That is full trust in this installation and everything it can reach.",
                    ),
                ),
                ("encrypted_github_token", models.TextField(blank=True, editable=False)),
                (
                    "wants_email",
                    models.BooleanField(default=True, help_text="A copy of each inbox item."),
                ),
                (
                    "groups",
                    models.ManyToManyField(
                        blank=True,
                        help_text="The groups this user belongs to. A user will get all permissions granted to each of their groups.",
                        related_name="user_set",
                        related_query_name="user",
                        to="auth.group",
                        verbose_name="groups",
                    ),
                ),
                (
                    "user_permissions",
                    models.ManyToManyField(
                        blank=True,
                        help_text="Specific permissions for this user.",
                        related_name="user_set",
                        related_query_name="user",
                        to="auth.permission",
                        verbose_name="user permissions",
                    ),
                ),
            ],
            options={
                "verbose_name": "user",
                "verbose_name_plural": "users",
                "abstract": False,
            },
            managers=[
                ("objects", django.contrib.auth.models.UserManager()),
            ],
        ),
        migrations.CreateModel(
            name="ApiToken",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=100)),
                ("digest", models.CharField(editable=False, max_length=64, unique=True)),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                ("used_on", models.DateField(blank=True, editable=False, null=True)),
                (
                    "user",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="api_tokens",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
            options={
                "verbose_name": "API token",
                "ordering": ["id"],
            },
        ),
        migrations.CreateModel(
            name="Message",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "role",
                    models.CharField(
                        choices=[
                            ("user", "User"),
                            ("assistant", "Assistant"),
                            ("tool", "Tool"),
                            ("question", "Question"),
                            ("setup", "Setup"),
                            ("receipt", "Receipt"),
                            ("notice", "Notice"),
                        ],
                        max_length=20,
                    ),
                ),
                ("text", models.TextField(blank=True)),
                ("details", models.JSONField(blank=True, default=dict)),
                (
                    "is_urgent",
                    models.BooleanField(
                        default=False, help_text="A terminal is restarted to take it."
                    ),
                ),
                (
                    "approves",
                    models.PositiveIntegerField(
                        blank=True,
                        help_text="The revision of the plan that it lets a terminal start on.",
                        null=True,
                    ),
                ),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                ("delivered_at", models.DateTimeField(blank=True, null=True)),
                (
                    "author",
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
            name="ModelKey",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("encrypted_key", models.TextField()),
                ("ending", models.CharField(max_length=4)),
                ("set_at", models.DateTimeField(auto_now=True)),
                (
                    "set_by",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Project",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("uid", models.UUIDField(default=uuid.uuid4, editable=False, unique=True)),
                ("name", models.CharField(max_length=100)),
                (
                    "key",
                    models.CharField(help_text="The BIL in BIL-42.", max_length=10, unique=True),
                ),
                (
                    "repository",
                    models.CharField(help_text="A path, or a URL to clone.", max_length=2000),
                ),
                (
                    "is_clone",
                    models.BooleanField(
                        help_text="Whether banto keeps its own copy of the repository."
                    ),
                ),
                ("base_branch", models.CharField(max_length=255)),
                ("has_remote", models.BooleanField(default=False)),
                ("plan_folder", models.CharField(default="planning", max_length=200)),
                ("model", models.CharField(blank=True, max_length=200)),
                (
                    "plan_instructions",
                    models.TextField(blank=True, help_text="Added to the Plan prompt."),
                ),
                (
                    "spending_cap",
                    models.FloatField(blank=True, help_text="US dollars a session.", null=True),
                ),
                (
                    "setup_script",
                    models.TextField(blank=True, help_text="Run in each new worktree."),
                ),
                ("files_to_copy", models.JSONField(blank=True, default=list)),
                ("encrypted_variables", models.TextField(blank=True, editable=False)),
                (
                    "required_approvals",
                    models.PositiveSmallIntegerField(
                        default=0,
                        help_text="By people other than a plan's owner, before it can be final.",
                    ),
                ),
                ("require_resolved_threads", models.BooleanField(default=False)),
                ("tracker", models.CharField(default="local", max_length=50)),
                (
                    "tracker_target",
                    models.CharField(
                        blank=True,
                        help_text="Where issues go, for a tracker other than GitHub.",
                        max_length=200,
                    ),
                ),
                (
                    "remote_name",
                    models.CharField(
                        blank=True,
                        help_text="Origin's host and path, by which clones find it.",
                        max_length=2000,
                    ),
                ),
                (
                    "origin_repository",
                    models.CharField(
                        blank=True,
                        help_text="The GitHub repository that origin points to.",
                        max_length=200,
                    ),
                ),
                ("github_repository", models.CharField(blank=True, max_length=200)),
                ("encrypted_token", models.TextField(blank=True, editable=False)),
                ("last_task_number", models.PositiveIntegerField(default=0, editable=False)),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                (
                    "node",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="projects",
                        to="workspaces.node",
                    ),
                ),
            ],
            options={
                "ordering": ["name", "id"],
            },
        ),
        migrations.CreateModel(
            name="Label",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=50)),
                (
                    "project",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="labels",
                        to="workspaces.project",
                    ),
                ),
            ],
            options={
                "ordering": ["name"],
            },
        ),
        migrations.CreateModel(
            name="Attachment",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("uid", models.UUIDField(default=uuid.uuid4, editable=False, unique=True)),
                ("name", models.CharField(max_length=100)),
                ("format", models.CharField(max_length=4)),
                ("data", models.BinaryField()),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                (
                    "uploaded_by",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "project",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="attachments",
                        to="workspaces.project",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="AccessLink",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("digest", models.CharField(editable=False, max_length=64, unique=True)),
                (
                    "role",
                    models.CharField(
                        blank=True,
                        choices=[("reviewer", "Reviewer"), ("developer", "Developer")],
                        max_length=20,
                    ),
                ),
                (
                    "note",
                    models.CharField(blank=True, help_text="Whom it is meant for.", max_length=100),
                ),
                ("expires_at", models.DateTimeField()),
                ("used_at", models.DateTimeField(blank=True, null=True)),
                (
                    "created_by",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "user",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "project",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="invitations",
                        to="workspaces.project",
                    ),
                ),
            ],
            options={
                "ordering": ["id"],
            },
        ),
        migrations.CreateModel(
            name="Session",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("workflow", models.CharField(max_length=50)),
                (
                    "status",
                    models.CharField(
                        choices=[
                            ("queued", "Queued"),
                            ("running", "Running"),
                            ("idle", "Idle"),
                            ("waiting", "Waiting"),
                            ("failed", "Failed"),
                            ("archived", "Archived"),
                        ],
                        db_index=True,
                        default="queued",
                        max_length=20,
                    ),
                ),
                ("error", models.TextField(blank=True)),
                (
                    "plan_file_path",
                    models.CharField(
                        blank=True,
                        help_text="Relative when it is inside the worktree.",
                        max_length=2000,
                    ),
                ),
                (
                    "directory",
                    models.CharField(blank=True, help_text="On the task's node.", max_length=2000),
                ),
                ("runs_commands", models.BooleanField(default=False)),
                ("is_terminal", models.BooleanField(default=False)),
                (
                    "briefing",
                    models.TextField(
                        blank=True, help_text="What its starter was shown, and so sent."
                    ),
                ),
                (
                    "conversation_id",
                    models.CharField(blank=True, help_text="Claude Code's own.", max_length=64),
                ),
                (
                    "permission_mode",
                    models.CharField(default="plan", help_text="A terminal's last.", max_length=30),
                ),
                (
                    "conversation_cost",
                    models.FloatField(default=0, help_text="The CLI's last running total."),
                ),
                (
                    "cost",
                    models.FloatField(
                        default=0, help_text="US dollars, as the CLI estimates them."
                    ),
                ),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                ("active_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "started_by",
                    models.ForeignKey(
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
            name="Scrollback",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("data", models.BinaryField()),
                (
                    "session",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="workspaces.session",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Question",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "tool_use_id",
                    models.CharField(
                        blank=True,
                        help_text="Blank once the CLI has closed the call unanswered.",
                        max_length=200,
                    ),
                ),
                ("tool", models.CharField(default="AskUserQuestion", max_length=200)),
                ("input", models.JSONField()),
                (
                    "is_held",
                    models.BooleanField(
                        default=False, help_text="Whether a process waits with it."
                    ),
                ),
                ("answers", models.JSONField(blank=True, default=dict)),
                ("answered_at", models.DateTimeField(blank=True, null=True)),
                ("delivered_at", models.DateTimeField(blank=True, null=True)),
                (
                    "answered_by",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "asked_of",
                    models.ForeignKey(
                        blank=True,
                        help_text="Whom it waits on. Anyone on the project may still answer.",
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "message",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="question",
                        to="workspaces.message",
                    ),
                ),
                (
                    "session",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="questions",
                        to="workspaces.session",
                    ),
                ),
            ],
            options={
                "ordering": ["id"],
            },
        ),
        migrations.AddField(
            model_name="message",
            name="session",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="messages",
                to="workspaces.session",
            ),
        ),
        migrations.CreateModel(
            name="AllowRule",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("rule", models.TextField()),
                (
                    "created_by",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "project",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="allow_rules",
                        to="workspaces.project",
                    ),
                ),
                (
                    "session",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="workspaces.session",
                    ),
                ),
            ],
            options={
                "ordering": ["id"],
            },
        ),
        migrations.CreateModel(
            name="Task",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("number", models.PositiveIntegerField()),
                ("title", models.CharField(max_length=500)),
                ("description", models.TextField(blank=True)),
                (
                    "status",
                    models.CharField(
                        choices=[
                            ("backlog", "Backlog"),
                            ("planning", "Planning"),
                            ("review", "In review"),
                            ("ready", "Ready"),
                            ("doing", "In progress"),
                            ("done", "Done"),
                        ],
                        default="backlog",
                        max_length=20,
                    ),
                ),
                (
                    "position",
                    models.BigIntegerField(default=0, help_text="In its column, lowest first."),
                ),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                ("deleted_at", models.DateTimeField(blank=True, null=True)),
                (
                    "assignee",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "blockers",
                    models.ManyToManyField(blank=True, related_name="blocks", to="workspaces.task"),
                ),
                (
                    "created_by",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "labels",
                    models.ManyToManyField(blank=True, related_name="tasks", to="workspaces.label"),
                ),
                (
                    "parent",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="children",
                        to="workspaces.task",
                    ),
                ),
                (
                    "project",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="tasks",
                        to="workspaces.project",
                    ),
                ),
            ],
            options={
                "ordering": ["id"],
            },
        ),
        migrations.AddField(
            model_name="session",
            name="task",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="sessions",
                to="workspaces.task",
            ),
        ),
        migrations.CreateModel(
            name="Presence",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("channel", models.CharField(max_length=200, unique=True)),
                (
                    "node",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="workspaces.node",
                    ),
                ),
                (
                    "user",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "task",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="workspaces.task",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Notification",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("review_request", "Review requested"),
                            ("review", "Review"),
                            ("mention", "Mention"),
                            ("reply", "Reply"),
                            ("question", "Agent question"),
                            ("failure", "Failure"),
                            ("finished", "Turn finished"),
                            ("task", "Task"),
                        ],
                        max_length=20,
                    ),
                ),
                ("title", models.TextField()),
                ("excerpt", models.TextField(blank=True)),
                ("url", models.CharField(max_length=2000)),
                (
                    "subject",
                    models.CharField(
                        blank=True,
                        db_index=True,
                        help_text="What settles or replaces it.",
                        max_length=100,
                    ),
                ),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                ("read_at", models.DateTimeField(blank=True, null=True)),
                ("mail_due_at", models.DateTimeField(blank=True, db_index=True, null=True)),
                (
                    "user",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="notifications",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "task",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="workspaces.task",
                    ),
                ),
            ],
            options={
                "ordering": ["-id"],
            },
        ),
        migrations.CreateModel(
            name="Activity",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("icon", models.CharField(max_length=20)),
                ("text", models.TextField()),
                ("url", models.CharField(blank=True, max_length=2000)),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                (
                    "actor",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "task",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="activity",
                        to="workspaces.task",
                    ),
                ),
            ],
            options={
                "verbose_name_plural": "activity",
                "ordering": ["-id"],
            },
        ),
        migrations.CreateModel(
            name="Turn",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "token_digest",
                    models.CharField(blank=True, db_index=True, editable=False, max_length=64),
                ),
                ("hooks_loaded", models.BooleanField(default=False)),
                ("stop_requested", models.BooleanField(default=False)),
                ("activity", models.CharField(blank=True, max_length=300)),
                ("error", models.TextField(blank=True)),
                ("cost", models.FloatField(default=0)),
                ("started_at", models.DateTimeField(auto_now_add=True, db_index=True)),
                (
                    "prompted_at",
                    models.DateTimeField(blank=True, help_text="Null for an answer.", null=True),
                ),
                (
                    "resting_since",
                    models.DateTimeField(
                        blank=True, help_text="At a terminal's prompt.", null=True
                    ),
                ),
                ("ended_at", models.DateTimeField(blank=True, db_index=True, null=True)),
                (
                    "session",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="turns",
                        to="workspaces.session",
                    ),
                ),
            ],
            options={
                "ordering": ["id"],
            },
        ),
        migrations.AddField(
            model_name="message",
            name="turn",
            field=models.ForeignKey(
                blank=True,
                null=True,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="messages",
                to="workspaces.turn",
            ),
        ),
        migrations.CreateModel(
            name="Workspace",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "state",
                    models.CharField(
                        choices=[("new", "New"), ("ready", "Ready"), ("removed", "Removed")],
                        default="new",
                        max_length=20,
                    ),
                ),
                (
                    "start_branch",
                    models.CharField(blank=True, help_text="Blank for the base.", max_length=255),
                ),
                ("start_commit", models.CharField(blank=True, max_length=64)),
                ("branch", models.CharField(blank=True, max_length=255)),
                ("path", models.CharField(blank=True, max_length=2000)),
                (
                    "checkouts",
                    models.PositiveIntegerField(default=0, help_text="How often it has been made."),
                ),
                (
                    "saved_ref",
                    models.CharField(blank=True, help_text="Work to bring back.", max_length=255),
                ),
                (
                    "prepared_checkout",
                    models.PositiveIntegerField(default=0, help_text="The last to be set up."),
                ),
                (
                    "copied_files",
                    models.JSONField(blank=True, default=list, help_text="Such as .env."),
                ),
                (
                    "withheld_files",
                    models.JSONField(blank=True, default=list, help_text="Plans not to commit."),
                ),
                (
                    "keeps_branch",
                    models.BooleanField(
                        default=False, help_text="With no remote, it is the result."
                    ),
                ),
                ("warning", models.TextField(blank=True)),
                ("error", models.TextField(blank=True)),
                ("pushed_at", models.DateTimeField(blank=True, null=True)),
                ("push_error", models.TextField(blank=True)),
                (
                    "clean_up_wanted",
                    models.BooleanField(default=False, help_text="Though its task is open."),
                ),
                ("disk_bytes", models.PositiveBigIntegerField(default=0)),
                ("measured_at", models.DateTimeField(blank=True, null=True)),
                ("requested", models.PositiveIntegerField(default=0)),
                ("tended", models.PositiveIntegerField(default=0)),
                (
                    "node",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="workspaces",
                        to="workspaces.node",
                    ),
                ),
                (
                    "push_wanted_by",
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
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="workspace",
                        to="workspaces.task",
                    ),
                ),
                (
                    "update_wanted_by",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Membership",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "role",
                    models.CharField(
                        choices=[("reviewer", "Reviewer"), ("developer", "Developer")],
                        default="developer",
                        max_length=20,
                    ),
                ),
                (
                    "user",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="memberships",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "project",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="memberships",
                        to="workspaces.project",
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(fields=("project", "user"), name="one_membership")
                ],
            },
        ),
        migrations.AddConstraint(
            model_name="label",
            constraint=models.UniqueConstraint(fields=("project", "name"), name="one_label"),
        ),
        migrations.AddIndex(
            model_name="task",
            index=models.Index(fields=["project", "status", "position"], name="column_order"),
        ),
        migrations.AddConstraint(
            model_name="task",
            constraint=models.UniqueConstraint(fields=("project", "number"), name="one_number"),
        ),
        migrations.AddConstraint(
            model_name="session",
            constraint=models.UniqueConstraint(
                condition=models.Q(("status", "archived"), _negated=True),
                fields=("task",),
                name="one_open_session",
            ),
        ),
        migrations.AddIndex(
            model_name="notification",
            index=models.Index(fields=["user", "read_at"], name="unread"),
        ),
        migrations.AddIndex(
            model_name="message",
            index=models.Index(fields=["session", "turn"], name="messages_by_turn"),
        ),
        migrations.AddIndex(
            model_name="message",
            index=models.Index(fields=["session", "role", "delivered_at"], name="messages_by_role"),
        ),
    ]
