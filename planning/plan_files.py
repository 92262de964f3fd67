"""Keeping a plan's file and its revisions in step, on the node that holds the file."""

from itertools import count
from pathlib import Path

from django.conf import settings
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from planning import display, revisions, twins
from planning.models import GuardDecision, Plan, PlanCommit, Revision
from planning.text import encoding
from workspaces import files, limits, nodes, prepared
from workspaces.errors import Refused
from workspaces.git import commits
from workspaces.models import Workspace

MISSING = "The plan's file has been deleted or emptied. Its last revision is safe here."


def on_node(node_id: str) -> QuerySet[Plan]:
    """Plans whose files should be on its disk now."""
    return (
        Plan.objects.exclude(path="")
        .filter(task__workspace__node=node_id, task__workspace__state=Workspace.State.READY)
        .select_related("task__workspace")
    )


@prepared.first
def _if_here(plan_id: int, node_id: str) -> QuerySet[Plan]:
    return on_node(node_id).filter(pk=plan_id)


@prepared.first
def _with_its_texts(plan_id: int, node_id: str) -> QuerySet[Plan]:
    return on_node(node_id).filter(pk=plan_id).select_related("latest", "on_disk")


def full_path(plan: Plan) -> Path:
    return plan.task.workspace.folder / plan.path  # a path outside the worktree is absolute


def give_path(plan: Plan, workspace: Workspace) -> None:
    """Name the file after the minute and the branch, with a suffix if that name is taken."""
    folder = plan.task.project.plan_folder
    stem = f"{timezone.now():%Y-%m-%d-%H%M}-{workspace.branch.replace('/', '-')}"
    taken = {f"{folder}/{name}" for name in files.names(workspace.folder, folder)}
    taken |= set(plan.task.plans.values_list("path", flat=True))
    paths = (f"{folder}/{stem}{'' if number == 1 else f'-{number}'}.md" for number in count(1))
    plan.update(path=next(path for path in paths if path not in taken))


def catch_up(plan: Plan) -> None:
    """Notice, for the price of a stat, a change that no watcher saw."""
    here = _if_here(plan.pk, settings.NODE_ID)
    if here and files.stamp(full_path(here)) != here.file_stamp:
        sync(plan.pk)
        plan.refresh_from_db()


def sweep() -> None:
    for plan in on_node(settings.NODE_ID):
        if files.stamp(full_path(plan)) != plan.file_stamp:
            sync(plan.pk)


def sync(plan_id: int) -> None:
    """Store the file if it has changed. Otherwise write the latest revision to it, if due."""
    with nodes.lock(f"plan-{plan_id}"):
        plan = _with_its_texts(plan_id, settings.NODE_ID)
        if plan is None:
            return
        path = full_path(plan)
        stamp = files.stamp(path)
        try:
            problem = _reconcile(plan)
            twins.give(plan)
        except Refused as refused:
            problem = str(refused)
        if files.stamp(path) != stamp:
            stamp = "look again"  # it was written meanwhile, by banto or by someone else
        changed = problem != plan.file_problem
        if changed or stamp != plan.file_stamp:
            plan.update(file_stamp=stamp, file_problem=problem)
        if changed:
            revisions.announce(plan)


def tend(workspace: Workspace) -> None:
    """Give each plan its file, and make the commits that are due."""
    for plan in workspace.task.plans.exclude(latest=None):
        if not plan.path:
            give_path(plan, workspace)
        sync(plan.pk)
    due = PlanCommit.objects.filter(plan__task=workspace.task, sha="")
    for commit in due.select_related("plan", "revision", "author"):
        _commit(commit, workspace)
        revisions.announce(commit.plan)
        if commit.error:
            break  # Later ones wait, to keep their order. Turns and removal need not.


def _commit(commit: PlanCommit, workspace: Workspace) -> None:
    try:
        sha = commits.commit_file(
            workspace.folder,
            workspace.branch,
            commit.plan.path,
            commit.revision.content.encode(),
            message=commit.message,
            author=commit.author.git_identity,
        )
    except Refused as refused:
        commit.update(error=str(refused))
    else:
        commit.update(sha=sha, error="")


def _reconcile(plan: Plan) -> str:
    """Returns what is wrong with the file, if anything."""
    root, relative = _place(plan)
    text = limits.PLAN.check(encoding.decode(files.read(root, relative, limit=limits.PLAN) or b""))
    is_due = plan.on_disk_id != plan.latest_id
    checkout = plan.task.workspace.checkouts
    # A worktree that was made again has the file as last committed, which is nobody's edit.
    if plan.checkout != checkout and plan.latest and _is_old_or_absent(plan, text):
        text, is_due = "", True
    if plan.checkout != checkout:
        plan.update(checkout=checkout)
    if plan.latest and text == plan.latest.content:
        if plan.on_disk_id != plan.latest_id:
            plan.update(on_disk=plan.latest)
    # An editor empties a file before it fills it, so an empty one is never a revision.
    elif text.strip() and not (plan.on_disk and text == plan.on_disk.content):
        display.get_ready(text)  # Now, so that no transaction waits for the parser.
        _store(plan, text)
    elif is_due:
        files.write(root, relative, plan.head.content.encode())
        plan.update(on_disk=plan.latest)
    elif plan.latest and not _is_being_removed(plan):
        return MISSING
    return ""


def _is_being_removed(plan: Plan) -> bool:
    return plan.task.is_closed or plan.task.workspace.clean_up_wanted


def _is_old_or_absent(plan: Plan, text: str) -> bool:
    return not text or (text != plan.head.content and plan.revisions.filter(content=text).exists())


@transaction.atomic
def _store(plan: Plan, text: str) -> None:
    plan.lock()
    write = _write_under_way(plan)
    source = Revision.Source.DISK if plan.latest else Revision.Source.REPOSITORY
    note = ""
    is_unwritten = plan.on_disk_id and plan.on_disk_id != plan.latest_id
    if is_unwritten or (
        write and plan.latest and plan.head.author and plan.head.created_at > write.created_at
    ):
        note = f"It crossed revision {plan.head.number}, and may lack that edit."
    editor = None if write else plan.present_editor
    revision = revisions.add(
        plan,
        text,
        source=Revision.Source.AGENT if write else Revision.Source.PERSON if editor else source,
        author=editor,
        turn=write.turn if write else None,
        note=note,
    )
    plan.update(on_disk=revision)


@prepared.first
def _write_under_way(plan: Plan) -> QuerySet[GuardDecision]:
    writes = GuardDecision.objects.filter(is_writing=True, turn__ended_at=None)
    return writes.filter(turn__session__plans=plan).select_related("turn").order_by("pk")


def _place(plan: Plan) -> tuple[Path, str]:
    path = full_path(plan)
    return (plan.task.workspace.folder, plan.path) if plan.in_worktree else (path.parent, path.name)
