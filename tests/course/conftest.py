import subprocess
import sys
from pathlib import Path

import pytest

COURSE = Path(__file__).resolve().parents[2] / "course"

# course/ is a folder of scripts, and on purpose no part of the installed package.
sys.path.append(str(COURSE))


@pytest.fixture(scope="session")
def script():
    """Run a script of the course as an instructor would."""

    def run(name, *arguments):
        command = [sys.executable, COURSE / name, *arguments]
        return subprocess.run(command, capture_output=True, text=True, check=False)

    return run


@pytest.fixture(scope="session")
def built(script, tmp_path_factory):
    """What `make course` writes."""
    output = tmp_path_factory.mktemp("course")
    result = script("build.py", "--output", output)
    assert result.returncode == 0, result.stderr
    return output
