import asyncio
import io
import os
import sys

import pytest
from hosting import plan_for, seed_for, until

from stones.agents.models.storyteller import ORACLE
from stones.cli.keyboard import Keyboard
from stones.cli.plain import play_plain
from stones.prompts.library import Library
from stones.table.room import Room
from stones.table.table import HEADLESS

DEEDS = "bar the door\nit holds\nt\nlight a lamp\nwe can see\n\n"


@pytest.fixture
def play(tmp_path, capsys):
    async def play(script, names=("Ada", "Bo"), **changes):
        usual = {"mode": "play", "rivals": 0, "hours": 1, "seed": seed_for("tails", "heads")}
        table = Room(tmp_path, Library(), ORACLE).lay(plan_for(*names, **usual | changes), HEADLESS)
        data = script if isinstance(script, bytes) else script.encode()
        await play_plain(table, keyboard=Keyboard(io.BytesIO(data)))
        return table, *capsys.readouterr()

    return play


def deeds(table):
    return [(deed.action, deed.desired, deed.result) for deed in table.record.state.deeds]


async def test_a_script_plays_a_whole_night_the_same_way_twice(play):
    table, out, err = await play(DEEDS + "Goodbye.\n\n")
    assert table.over
    assert deeds(table) == [("bar the door", "it holds", "heads"), ("light a lamp", "we can see", "heads")]
    assert all(passage.line in out for passage in table.passages)
    assert "resume" not in err
    assert (await play(DEEDS + "Goodbye.\n\n"))[1] == out


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("newline", ["\r\n", "\r"])
async def test_a_script_reads_the_same_however_it_was_saved(play, encoding, newline):
    table, *_ = await play("open the café\nit holds\nt".replace("\n", newline).encode(encoding))
    assert deeds(table) == [("open the café", "it holds", "heads")]


@pytest.mark.parametrize("ending", ["", "/quit\nnever read\n"])
async def test_leaving_says_how_to_resume(play, ending):
    table, out, err = await play("bar the door\nit holds\n" + ending)
    assert f"stones resume {table.save.path.stem}" in err
    assert "never read" not in out


async def test_typed_words_are_kept_after_a_refusal(play):
    table, out, err = await play(f"bar the door\n{'x' * 200_000}\n\nit holds\n")
    assert "The most is 400" in err
    assert "Enter keeps: bar the door" in out
    assert deeds(table) == [("bar the door", "it holds", "tails")]


async def test_commands_reach_the_other_moves(play):
    script = "/help\n/board\n/nonsense\n/ask is there a door?\n/a \x1b[2JHush.\nbo\n/x\n/pass\nyes\n"
    table, out, err = await play(script)
    assert "/hand_over:1: Let the AI play Ada" in out
    assert "Ada: 7 coins" in out
    assert "'/nonsense' is not something" in err
    assert [p.kind for p in table.passages[-4:]] == ["question", "answer", "aside", "note"]
    assert (table.passages[-2].speaker, table.passages[-2].struck) == ("Bo", True)
    assert "\x1b" not in out + err


async def test_a_number_starts_from_a_suggestion(play):
    table, out, _ = await play("/i\n2\n\nthe door opens\n")
    ((action, desired, _),) = deeds(table)
    assert f"2. {action}, so that" in out
    assert desired == "the door opens"


async def test_real_coins_are_entered_by_name(play):
    table, *_ = await play("bar the door\nit holds\nheads\n", options={"coins": "real"})
    assert table.record.state.deeds[0].flip == "heads"


async def test_watching_needs_no_input(play):
    table, out, _ = await play("/quit\n", names=(), mode="watch", rivals=2)
    assert table.over
    assert "Violet picks" in out


@pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")
async def test_a_secret_is_not_echoed_and_the_echo_comes_back():
    import termios

    ours, theirs = os.openpty()
    with os.fdopen(theirs, "rb", buffering=0) as stream:
        keyboard = Keyboard(stream)
        reading = asyncio.ensure_future(keyboard.line(secret=True))
        await until(lambda: not termios.tcgetattr(stream)[3] & termios.ECHO)
        os.write(ours, b"12\n")
        assert await reading == "12"
        os.write(ours, b"open\n")
        assert await keyboard.line() == "open"
        echoed = b""
        while b"open" not in echoed:
            echoed += os.read(ours, 100)
        assert b"12" not in echoed
    os.close(ours)


async def test_a_diviner_can_hide_the_private_panels(play):
    _, out, _ = await play("Ada faces the wolf although afraid\n/board\n/private\n/board\n", mode="desk")
    shown, hidden = out.split("are hidden")
    assert "Leanings" in shown
    assert "Coins:" in hidden
    assert "Leanings" not in hidden


async def test_a_sentence_is_never_taken_for_a_command(play):
    table, _, err = await play("bar the door\nit holds\nt is for trouble\n")
    assert "Commands begin with /" in err
    assert table.record.state.vase == 0
