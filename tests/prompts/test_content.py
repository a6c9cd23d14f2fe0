import re
from pathlib import Path

import pytest

from stones.prompts.content import cast, load_place, load_rival, places
from stones.prompts.files import BadFile
from stones.prompts.library import Library

PIER = 'name = "Café Pier"\ndevils = ["blue"]\nthings = ["a rope", "oar"]\npressures = ["It sways"]\n'


def written(path, text, encoding="utf-8"):
    path.parent.mkdir(exist_ok=True)
    path.write_bytes(text.encode(encoding))
    return path


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize(
    "text",
    [
        PIER,
        f"```toml\n{PIER}```\n",
        PIER.replace("\n", "\r\n"),
        PIER.replace('["blue"]', '"Creativity."').replace("name", "Name"),
        PIER.replace('"Café Pier"', "“Café Pier”"),
    ],
)
def test_a_place_reads_the_same_however_it_was_saved(tmp_path, text, encoding):
    place = load_place(written(tmp_path / "pier.toml", text, encoding))
    assert (place.name, place.devils) == ("Café Pier", ("blue",))
    assert (place.things, place.pressures) == (("the rope", "the oar"), ("It sways.",))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('devils = ["red"]', "name ="),
        ('name = "X"', "must draw a devil"),
        (PIER.replace("blue", "bleu"), "Did you mean blue"),
        (PIER + 'thigns = ["x"]', "Did you mean things"),
        (PIER + "spots = 3", "spots should be a list"),
        (PIER + f'description = "{"x" * 900}"', "The most is 800"),
        (PIER + "spots = [", "pier.toml"),
    ],
)
def test_a_bad_place_names_the_cause(tmp_path, text, cause):
    with pytest.raises(BadFile, match=cause):
        load_place(written(tmp_path / "pier.toml", text))


def test_a_bad_file_is_reported_and_hides_nothing_else(tmp_path):
    written(tmp_path / "places/a.toml", "name = ")
    written(tmp_path / "places/b.toml", PIER)
    written(tmp_path / "places/c.toml.txt", PIER)
    written(tmp_path / "places/.DS_Store", "")
    library = Library(tmp_path)
    assert [place.name for place in places(library)] == [
        *(place.name for place in places(Library())),
        "Café Pier",
    ]
    assert len(library.problems) == 2
    assert "a.toml" in library.problems[0]
    assert "should end in .toml" in library.problems[1]


def test_a_users_rival_replaces_ours_of_the_same_name(tmp_path):
    written(tmp_path / "rivals/k.toml", 'name = "kofi"\ntemperament = "Gambler"\npronouns = "she/her"')
    [kofi] = [one for one in cast(Library(tmp_path)) if one.name.lower() == "kofi"]
    assert (kofi.temperament, kofi.pronouns) == ("gambler", "she")


def test_escape_codes_in_a_file_are_dropped(tmp_path):
    assert load_rival(written(tmp_path / "r.toml", r'name = "\u001b[31mRed"')).name == "Red"


def test_the_manuals_examples_load(tmp_path):
    manual = (Path(__file__).parents[2] / "docs/writing.md").read_text(encoding="utf-8")
    place, rival = re.findall(r"```toml\n(.*?)```", manual, re.DOTALL)
    assert load_place(written(tmp_path / "p.toml", place)).threats == ("the dripping lifeguard",)
    assert load_rival(written(tmp_path / "r.toml", rival)).sunk == ("Wrecker.",)
