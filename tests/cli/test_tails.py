import asyncio
import json

import pytest
from click.testing import CliRunner
from fake_service import FakeService, says

from stones.cli.main import stones


@pytest.fixture
def run(tmp_path):
    def run(action, *flags):
        arguments = ["tails", action, "--desired", "I reach the far bank", "--model", "oracle", *flags]
        return CliRunner().invoke(stones, arguments, env={"STONES_HOME": str(tmp_path)})

    return run


def test_three_kinds_of_outcome_name_the_player(run):
    lines = run("swim the river", "--player", "Mara", "--seed", "1", "--count", "12").stdout.splitlines()
    assert [line.split(":")[0] for line in lines[:4]] == [
        "1. A cost",
        "2. A danger",
        "3. A turn",
        "4. A cost",
    ]
    assert any("Mara" in line for line in lines)


def test_json_gives_as_many_different_outcomes_as_asked_and_a_seed_repeats_them(run):
    flags = ("--json", "--count", "12", "--seed", "2", "--setting", "an abandoned water park")
    told = json.loads(run("swim the river", *flags).stdout)
    assert len({one["narration"] for one in told}) == 12
    assert {one["told_by"] for one in told} == {"oracle"}
    assert json.loads(run("swim the river", *flags).stdout) == told


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [([" "], "empty"), (["x" * 500], "The most is 400"), (["swim", "--count", "0"], "--count")],
)
def test_bad_input_is_refused_with_its_cause(run, arguments, cause):
    result = run(*arguments)
    assert result.exit_code != 0
    assert cause in result.stderr


def test_with_no_player_the_name_reads_well_inside_a_sentence(run):
    told = run("swim the river", "--seed", "1", "--count", "12").stdout
    assert "Wanderer" in told
    assert "The wanderer" not in told


async def test_standard_error_says_who_really_spoke(run):
    async with FakeService(says("")) as service:
        flags = ("--json", "--count", "1", "--model", "teller-1", "--base-url", service.url)
        result = await asyncio.to_thread(run, "swim the river", *flags)
    assert json.loads(result.stdout)[0]["told_by"] == "oracle"
    assert "Written 1 of 1 (the oracle's)" in result.stderr
    assert "meanwhile" not in result.stderr
