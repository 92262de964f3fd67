"""What an archive says about itself.

Every later release must open every earlier format. So a new field needs a default, and any other
change needs a higher FORMAT and code that still reads the lower ones.
"""

from datetime import datetime
from typing import Literal
from uuid import UUID

from pydantic import BaseModel

FORMAT = 1


class Table(BaseModel):
    columns: list[str]
    rows: int


class Repository(BaseModel):
    """One whose refs are in a bundle."""

    uid: UUID
    key: str
    location: str
    is_clone: bool
    object_format: Literal["sha1", "sha256"]

    @property
    def bundle_name(self) -> str:
        return f"git/{self.uid}.bundle"

    @property
    def lfs_name(self) -> str:
        return f"git/{self.uid}.lfs"


class Worktree(BaseModel):
    """A workspace as it was when its disk was read, which is later than its row was."""

    id: int
    project: UUID
    was_ready: bool
    branch: str
    path: str
    start_commit: str
    saved_ref: str
    copied_files: list[str]
    withheld_files: list[str]


class Manifest(BaseModel):
    format: int = FORMAT
    release: str
    made_at: datetime
    node_id: str
    node_name: str
    key_fingerprint: str
    # Empty when the key is BANTO_SECRET_KEY, which the operator keeps.
    secret_key: str
    migrations: list[tuple[str, str]]
    tables: dict[str, Table]
    repositories: list[Repository]
    worktrees: list[Worktree]
