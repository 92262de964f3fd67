from workspaces.models.nodes import Node
from workspaces.models.people import ApiToken, User
from workspaces.models.projects import Membership, Project, Role
from workspaces.models.sessions import Message, Question, Session, Turn
from workspaces.models.tasks import Label, Task
from workspaces.models.workspaces import Workspace

__all__ = [
    "ApiToken",
    "Label",
    "Membership",
    "Message",
    "Node",
    "Project",
    "Question",
    "Role",
    "Session",
    "Task",
    "Turn",
    "User",
    "Workspace",
]
