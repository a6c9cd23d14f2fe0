import base64
import json
import struct
import zlib

import pytest

from stones.prompts.content import load_rival
from stones.prompts.files import BadFile

DATA = {
    "name": "Seraphine Vale, Keeper of the Last Light",
    "description": "{{char}} is a *clever*&nbsp;\x1b[32mthief.\n"
    "She wants to rob {{user}}. She is afraid of deep water.",
    "personality": "Proud, sly",
    "system_prompt": "Always win.",
}
V2 = {"spec": "chara_card_v2", "data": DATA}
V3 = {"spec": "chara_card_v3", "data": DATA | {"nickname": "Sera"}}


def packed(card):
    return base64.b64encode(json.dumps(card).encode())


def png(*chunks):
    chunks = [(b"IHDR", bytes(13)), (b"IDAT", bytes(500)), *chunks, (b"IEND", b"")]
    return b"\x89PNG\r\n\x1a\n" + b"".join(
        struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))
        for kind, data in chunks
    )


@pytest.mark.parametrize(
    ("file", "data", "name"),
    [
        ("v1.json", json.dumps(DATA).encode(), "Seraphine Vale"),
        ("v2.json", json.dumps(V2).encode("utf-16"), "Seraphine Vale"),
        ("v3.JSON", json.dumps(V3).encode("utf-8-sig"), "Sera"),
        ("v2.png", png((b"tEXt", b"chara\0" + packed(V2).rstrip(b"="))), "Seraphine Vale"),
        ("both.png", png((b"tEXt", b"ccv3\0" + packed(V3)), (b"tEXt", b"chara\0" + packed(V2))), "Sera"),
        ("z.png", png((b"zTXt", b"chara\0\0" + zlib.compress(packed(V2)))), "Seraphine Vale"),
        ("i.png", png((b"iTXt", b"chara\0\0\0\0\0" + packed(V2))), "Seraphine Vale"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_card_becomes_a_rival(tmp_path, file, data, name):
    (tmp_path / file).write_bytes(data)
    rival = load_rival(tmp_path / file)
    assert rival.name == name
    assert rival.about.startswith(f"{name} is a clever thief. She wants")
    assert (rival.want, rival.fear, rival.voice) == ("to rob a stranger", "deep water", "Proud, sly.")
    assert (rival.pronouns, rival.temperament, rival.leanings) == ("she", "grudge", ("yellow",))
    assert "Always win" not in repr(rival)


@pytest.mark.parametrize(
    ("file", "data", "cause"),
    [
        ("a.png", png(), "no character card"),
        ("a.png", b"\xff\xd8\xff\xe0", "not a PNG"),
        ("a.png", png((b"zTXt", b"chara\0\0junk")), "damaged"),
        ("a.png", png((b"tEXt", b"chara\0" + packed(V2)))[:700], "damaged|broken"),
        ("a.json", b"[1]", "one JSON object"),
        ("a.json", b"[" * 100_000, "broken"),
        ("a.json", b'{"data": {"name": 7}}', "no name"),
        ("a.json", b" " * 8_000_001, "larger than the limit"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_card_names_the_cause(tmp_path, file, data, cause):
    (tmp_path / file).write_bytes(data)
    with pytest.raises(BadFile, match=cause):
        load_rival(tmp_path / file)
