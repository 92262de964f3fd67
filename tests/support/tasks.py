"""A task for a test that has only a real server's API."""


def add_project(api, repository, **fields):
    return api.post("/projects", {"repository": str(repository), **fields})["id"]


def add_task(api, project_id):
    return api.post("/tasks", {"projectId": project_id, "title": "Retry"})["id"]
