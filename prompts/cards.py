"""Rivals from character cards: versions 1 to 3, as JSON or inside a PNG."""

import base64
import html
import json
import re
import struct
import unicodedata
import zlib
from collections.abc import Iterator
from pathlib import Path
from textwrap import shorten
from typing import Any, BinaryIO

from ..engine.text import MAX_NAME, clean
from .files import BadFile, decode, read_toml, unfenced
from .kinds import Character
from .library import SHIPPED

MAX_CARD_BYTES = 8_000_000
"""Of the card's data. The picture round it can be any size, as it is skipped unread."""

_PNG = b"\x89PNG\r\n\x1a\n"
_READ = 6000
_KEPT = 240


def load_card(path: Path) -> Character:
    """Takes the name and the character's description. A card's own prompts and lore are never used."""
    card = _parsed(path)
    fields: Any = card["data"] if isinstance(card.get("data"), dict) else card

    def raw(*keys: str) -> str:
        texts = (fields.get(key) for key in keys)
        return next((text[:_READ] for text in texts if isinstance(text, str) and clean(text[:_READ])), "")

    name = _fitted(clean(raw("nickname", "name", "char_name")))
    if not name:
        raise BadFile(f"{path} is not a character card: it has no name.")
    description = _plain(raw("description", "char_persona"), name)
    personality = _plain(raw("personality"), name)
    whole = unicodedata.normalize("NFKC", f"{description} {personality}")
    signs = read_toml(SHIPPED / "story" / "cards.toml")

    def ranked(key: str) -> list[Any]:
        counts = {kind: len(re.findall(rf"(?i)\b(?:{words})\b", whole)) for kind, words in signs[key].items()}
        return sorted((kind for kind in counts if counts[kind]), key=lambda kind: -counts[kind])

    def stated(key: str) -> str:
        found = re.search(rf"(?i)\b(?:{signs[key]})[: ]+([^.;!?]{{3,120}})", whole)
        return found[1].strip() if found else ""

    return Character(
        name=name,
        about=_cut(description or personality),
        want=stated("want"),
        fear=stated("fear"),
        voice=_cut(personality),
        temperament=next(iter(ranked("temperaments")), "steady"),
        leanings=tuple(ranked("leanings")[:2]),
        pronouns=next(iter(ranked("pronouns")), "they"),
    )


def _parsed(path: Path) -> dict[str, Any]:
    try:
        with path.open("rb") as file:
            start = file.read(len(_PNG))
            data = _embedded(path, file) if start == _PNG else start + file.read(MAX_CARD_BYTES)
    except OSError as error:
        raise BadFile(f"{path}: {error.strerror or error}") from None
    if len(data) > MAX_CARD_BYTES:
        raise BadFile(f"{path} is larger than the limit of {MAX_CARD_BYTES:,} bytes.")
    if start != _PNG and path.suffix.lower() == ".png":
        raise BadFile(f"{path} is not a PNG picture, whatever its name says.")
    try:
        card: Any = json.loads(unfenced(decode(data)), strict=False)
    except (ValueError, RecursionError) as error:
        raise BadFile(f"{path} is not a character card: its JSON is broken ({error}).") from None
    if type(card).__name__ != "dict":
        raise BadFile(f"{path} is not a character card: it should hold one JSON object.")
    return card


def _embedded(path: Path, file: BinaryIO) -> bytes:
    try:
        texts = dict(_text_chunks(path, file))
        if encoded := texts.get(b"ccv3") or texts.get(b"chara"):
            return encoded if encoded.lstrip().startswith(b"{") else base64.b64decode(encoded + b"==")
    except (ValueError, IndexError, zlib.error):
        raise BadFile(f"{path}: the card inside this picture is damaged.") from None
    raise BadFile(
        f"{path} is a picture with no character card in it. Image editors and chat apps strip them."
    )


def _text_chunks(path: Path, file: BinaryIO) -> Iterator[tuple[bytes, bytes]]:
    while len(header := file.read(8)) == 8:
        length, kind = struct.unpack(">I4s", header)
        if kind == b"IEND":
            return
        end = file.tell() + length + 4
        if kind in {b"tEXt", b"zTXt", b"iTXt"}:
            keyword, _, text = file.read(min(length, MAX_CARD_BYTES)).partition(b"\0")
            if keyword.lower() in {b"chara", b"ccv3"}:
                if length > MAX_CARD_BYTES:
                    raise BadFile(f"{path}: its card is larger than the limit of {MAX_CARD_BYTES:,} bytes.")
                packed = kind == b"zTXt" or (kind == b"iTXt" and text[0] == 1)
                text = (
                    text[1:] if kind == b"zTXt" else text[2:].split(b"\0", 2)[2] if kind == b"iTXt" else text
                )
                yield (
                    keyword.lower(),
                    zlib.decompressobj().decompress(text, MAX_CARD_BYTES * 2) if packed else text,
                )
        file.seek(end)


def _plain(text: str, name: str) -> str:
    """Without the macros, markup and bracketed lists that cards are written in."""
    text = html.unescape("\n".join(map(clean, text.splitlines())))
    text = re.sub(r"(?i)\{\{char\}\}|<bot>|<char>", lambda _: name, text)
    text = re.sub(r"(?i)\{\{user\}\}|<user>", "a stranger", text)
    text = re.sub(r"\{\{[^{}]*\}\}|<[^<>]*>|[*#`\[\]{}\"]", "", text)
    text = re.sub(r"(?<=\w)\(([^()]*)\)", r": \1", text).replace(" + ", ", ")
    lines = (clean(line) for line in text.splitlines())
    return " ".join(line if line[-1] in ".!?,;:。" else f"{line}." for line in lines if line)


def _cut(text: str) -> str:
    if len(text) <= _KEPT:
        return text
    end = text.rfind(". ", 0, _KEPT)
    return text[: end + 1] if end > 40 else shorten(text, _KEPT, placeholder="") or text[:_KEPT]


def _fitted(name: str) -> str:
    """Cards are often titled "Name, the Something": a seat has room for the name alone."""
    if len(name) > MAX_NAME:
        name = re.split(r"[,(|:]| [-–—] ", name)[0].strip() or name
    return shorten(name, MAX_NAME, placeholder="") or name[:MAX_NAME]
