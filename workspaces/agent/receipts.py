"""The proof at the end of a turn, from comparing the worktree before and after."""

from workspaces import files, limits
from workspaces.git import changes
from workspaces.models import Message, Turn, Workspace

MOST_LISTED = 50


class Receipt:
    def __init__(self, turn: Turn, workspace: Workspace) -> None:
        self.turn, self.worktree = turn, workspace.folder
        self.plan, self.may_edit = turn.session.plan_file_path, turn.session.runs_commands
        self.before = self._survey()

    def write(self) -> None:
        after = self._survey()
        changed = {path for path, _ in self.before.items() ^ after.items()}
        others = sorted(limits.clip(path, 300) for path in changed - {self.plan})
        if others:
            most = 5 if self.may_edit else MOST_LISTED
            more = f" and {len(others) - most:,} more" if len(others) > most else ""
            opening = "Changed" if self.may_edit else "Changed besides the plan:"
            text = f"{opening} {', '.join(others[:most])}{more}"
        else:
            text = "Only the plan changed" if changed else "Nothing changed"
        details = {"clean": self.may_edit or not others}
        self.turn.session.messages.create(
            turn=self.turn, role=Message.Role.RECEIPT, text=text, details=details
        )

    def _survey(self) -> dict[str, str]:
        if self.may_edit:  # What a build leaves in ignored folders is no news.
            found = {
                path: files.stamp(self.worktree / path)
                for path in changes.known_files(self.worktree)
            }
        else:
            found = files.survey(self.worktree)
        # A plan may lie outside the worktree, and then its path is absolute.
        return found | {self.plan: files.stamp(self.worktree / self.plan)}
