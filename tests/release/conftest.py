import io
import shutil
import subprocess
import tarfile

import pytest

from tests.release.installation import RELEASE, TODAY


@pytest.fixture(scope="session")
def released_code(tmp_path_factory):
    """The release's own files. They run on today's libraries."""
    if not shutil.which("git"):
        pytest.skip("git is not installed")
    line = ["git", "archive", RELEASE, "aggregator", "migrations", "templates", "pyproject.toml"]
    archive = subprocess.run(line, cwd=TODAY, capture_output=True)
    if archive.returncode:
        pytest.skip(f"the release is not in the git history: {archive.stderr.decode().strip()}")
    folder = tmp_path_factory.mktemp("release")
    with tarfile.open(fileobj=io.BytesIO(archive.stdout)) as files:
        files.extractall(folder, filter="data")
    return folder
