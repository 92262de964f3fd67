from workspaces.models.credentials import ModelKey
from workspaces.models.news import Activity, Notification, Presence
from workspaces.models.nodes import Node
from workspaces.models.people import ApiToken, User
from workspaces.models.projects import AccessLink, Membership, Project, Role
from workspaces.models.sessions import AllowRule, Message, Question, Scrollback, Session, Turn
from workspaces.models.tasks import Attachment, Label, Task
from workspaces.models.workspaces import Workspace

__all__ = [
    "AccessLink",
    "Activity",
    "AllowRule",
    "ApiToken",
    "Attachment",
    "Label",
    "Membership",
    "Message",
    "ModelKey",
    "Node",
    "Notification",
    "Presence",
    "Project",
    "Question",
    "Role",
    "Scrollback",
    "Session",
    "Task",
    "Turn",
    "User",
    "Workspace",
]
