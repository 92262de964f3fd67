from concurrent.futures import ThreadPoolExecutor

import pytest
from django.core.exceptions import ImproperlyConfigured, ObjectDoesNotExist
from django.db import connections
from django.utils import timezone

from workspaces import access, prepared, tasks
from workspaces.models import Task


@pytest.fixture
def many(project, developer):
    return [tasks.create_task(project, by=developer, title=f"Task {n}") for n in range(6)]


def test_it_builds_once_and_reads_afresh_each_time(many):
    built = []

    @prepared.first
    def titled(title):
        built.append(title)
        return Task.objects.filter(title=title)

    assert titled("Task 0") == many[0]
    built.clear()
    assert (titled("Task 1"), titled("Renamed")) == (many[1], None)
    Task.objects.filter(pk=many[2].pk).update(title="Renamed")
    assert (titled("Renamed"), built) == (many[2], [])


@pytest.mark.parametrize("length", [0, 1, 2, 5, 17, 128, 129])
def test_a_list_of_any_length_gives_what_the_queryset_would(many, length):
    ids = list(range(many[1].pk, many[1].pk + length))
    for build in (
        lambda ids: Task.objects.filter(pk__in=ids).order_by("pk"),
        lambda ids: Task.objects.exclude(pk__in=ids).order_by("pk").values_list("pk", "title"),
    ):
        assert prepared.rows(build)(ids) == list(build(ids))


def test_rows_are_given_the_real_row_that_they_belong_to(project, many):
    found = prepared.rows(lambda project: project.tasks.all())(project)
    assert [task.project is project for task in found] == [True] * len(many)


def test_it_follows_a_change_of_rights(project, outsider):
    assert access.listed_projects(outsider) == []
    outsider.is_superuser = True
    assert access.listed_projects(outsider) == [project]
    outsider.is_active = False
    assert access.listed_projects(outsider) == []


def test_an_argument_that_looks_like_a_stand_in_is_only_a_value(many):
    Task.objects.filter(pk=many[0].pk).update(number=prepared.FIRST_MARKER + 1)
    has = prepared.exists(lambda number, pk: Task.objects.filter(number=number, pk=pk))
    assert (has(prepared.FIRST_MARKER + 1, many[0].pk), has(many[0].pk, 1)) == (True, False)


def test_each_thread_uses_its_own_connection(many):
    by_id = prepared.first(lambda pk: Task.objects.filter(pk=pk))

    def look_up(task):
        try:
            return by_id(task.pk)
        finally:
            connections.close_all()

    with ThreadPoolExecutor(3) as threads:
        assert list(threads.map(look_up, many * 5)) == many * 5


@pytest.mark.parametrize(
    ("build", "argument"),
    [
        (lambda number: Task.objects.all()[:number], 3),
        (lambda number: Task.objects.filter(number=number + 1), 3),
        (lambda text: Task.objects.filter(title__contains=text), "Task"),
        (lambda pk: Task.objects.filter(pk=pk, created_at__lt=timezone.now()), 3),
    ],
)
def test_a_query_that_could_go_stale_is_refused(db, build, argument):
    with pytest.raises(ImproperlyConfigured):
        prepared.rows(build)(argument)


def test_it_sees_no_field_that_the_sql_could_not_follow(task):
    with pytest.raises(ObjectDoesNotExist):
        prepared.rows(lambda task: Task.objects.filter(title=task.title))(task)
    with pytest.raises(TypeError):
        prepared.rows(lambda pk: Task.objects.filter(parent=pk))(None)
