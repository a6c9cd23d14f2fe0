"""A home that really cannot be written to, met by the real command."""

import os
import shutil
import subprocess
import sys

import pytest
from tables import lay

# Root writes anywhere unless it gives that power up.
AS_ANYONE = ["setpriv", "--bounding-set=-dac_override"] if os.name != "nt" and os.geteuid() == 0 else []

pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(
        os.name == "nt" or (AS_ANYONE and not shutil.which("setpriv")), reason="folder modes do not bind here"
    ),
]


@pytest.fixture
def home(tmp_path):
    lay(tmp_path, "Ann").close()
    before = {path: path.read_bytes() for path in tmp_path.rglob("*.jsonl")}
    paths = [tmp_path, *tmp_path.rglob("*")]
    for path in paths:
        path.chmod(0o555)
    yield tmp_path
    for path in paths:
        path.chmod(0o755)
    assert {path: path.read_bytes() for path in tmp_path.rglob("*.jsonl")} == before


def stones(home, *arguments):
    command = [*AS_ANYONE, sys.executable, "-c", "from stones.cli.main import main; main()", *arguments]
    env = os.environ | {"STONES_HOME": str(home)}
    return subprocess.run(command, env=env, input="", capture_output=True, text=True)


@pytest.mark.parametrize(
    "arguments", ["watch --json --model oracle", "resume --plain --model oracle", "model use oracle"]
)
def test_what_must_write_names_the_folder_and_the_cause(home, arguments):
    result = stones(home, *arguments.split())
    assert result.returncode != 0
    assert str(home) in result.stderr
    assert "Permission denied" in result.stderr
    assert "Traceback" not in result.stderr


def test_a_night_can_still_be_exported(home):
    result = stones(home, "export")
    assert (result.returncode, "Ann" in result.stdout) == (0, True)
