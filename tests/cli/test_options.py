import pytest
from click.testing import CliRunner

from stones.cli.main import stones


@pytest.mark.parametrize(("language", "warned"), [("French", True), ("English", False)])
def test_another_language_says_which_checks_are_off(language, warned):
    words = ["watch", "--json", "--model", "oracle", "--hours", "1", "--language", language]
    result = CliRunner().invoke(stones, words)
    assert (result.exit_code, "the checks for gore" in result.stderr) == (0, warned)
