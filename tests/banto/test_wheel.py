import subprocess
import sys
import zipfile

import pytest

from tests.support.sandbox import ROOT, environment

RENDER = """
import banto
from django.test import Client
from workspaces.agent import workflows
assert "unpacked" in banto.__file__
client = Client(headers={"Host": "localhost"})
client.force_login(User.objects.create_superuser("mei"))
for path in ["/projects/new/", "/manual/", "/static/vendor/idiomorph.min.js"]:
    assert client.get(path).status_code == 200, path
print(workflows.get("plan").name)
"""


@pytest.mark.full
def test_the_wheel_works_away_from_the_checkout(tmp_path):
    build = [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path]
    subprocess.run(build, cwd=ROOT, check=True, capture_output=True)
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        wheel.extractall(tmp_path / "unpacked")
        names = set(wheel.namelist())

    templates = {f"banto/{path.relative_to(ROOT)}" for path in ROOT.glob("templates/**/*.html")}
    static = {str(path.relative_to(ROOT)) for path in ROOT.glob("banto/static/**/*.*")}
    assert templates | static | {"planning/workflows/plan.md"} <= names
    shell = [sys.executable, "-m", "banto", "shell", "-v", "0", "-c", RENDER]
    done = subprocess.run(
        shell, cwd=tmp_path / "unpacked", env=environment(tmp_path), capture_output=True, text=True
    )
    assert done.stdout.strip() == "Plan", done.stderr
