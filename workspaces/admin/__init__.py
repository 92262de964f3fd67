"""This app's pages in the admin panel, and in `base` and `writing` what every app's build on."""

from workspaces.admin import news, people, projects, sessions, tasks  # noqa: F401  (they register)
