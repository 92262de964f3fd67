"""The proof at the end of a turn, from comparing the worktree before and after."""

from workspaces import files, limits
from workspaces.models import Message, Turn, Workspace

MOST_LISTED = 50


class Receipt:
    def __init__(self, turn: Turn, workspace: Workspace) -> None:
        self.turn, self.worktree = turn, workspace.folder
        self.plan = turn.session.plan_file_path
        self.before = self._survey()

    def write(self) -> None:
        after = self._survey()
        changed = {path for path, _ in self.before.items() ^ after.items()}
        others = sorted(limits.clip(path, 300) for path in changed - {self.plan})
        if others:
            more = f" and {len(others) - MOST_LISTED:,} more" if len(others) > MOST_LISTED else ""
            text = f"Changed besides the plan: {', '.join(others[:MOST_LISTED])}{more}"
        else:
            text = "Only the plan changed" if changed else "Nothing changed"
        self.turn.session.messages.create(
            turn=self.turn, role=Message.Role.RECEIPT, text=text, details={"clean": not others}
        )

    def _survey(self) -> dict[str, str]:
        # A plan may lie outside the worktree, and then its path is absolute.
        return files.survey(self.worktree) | {self.plan: files.stamp(self.worktree / self.plan)}
