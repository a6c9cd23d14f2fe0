"""Reads files as people really save them."""

import codecs
import re
import tomllib
from contextlib import suppress
from pathlib import Path
from typing import Any

MAX_FILE_BYTES = 1_000_000

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_WESTERN = re.compile(r"(?<=[A-Za-z])[ß-öø-ü]|(?<![a-z])[À-ÖØ-Üà-öø-ü](?=[A-Za-z])|[“”‘’–—…•£€°«»\xa0]")
_STRAIGHTENED = str.maketrans({"“": '"', "”": '"', "\u00a0": " ", "\ufeff": None, "\x1a": None})


class BadFile(Exception):
    """A file that cannot be used. The message names it and the cause."""


def decode(data: bytes) -> str:
    """Text with plain newlines, whatever the encoding."""
    encoding = next((name for mark, name in _MARKS if data.startswith(mark)), None)
    even, odd = data[:2000:2], data[1:2000:2]
    if not encoding and abs(even.count(0) - odd.count(0)) > len(even) / 3:
        encoding = "utf-16-be" if even.count(0) > odd.count(0) else "utf-16-le"
    try:
        text = data.decode(encoding or "utf-8-sig", "replace" if encoding else "strict")
    except UnicodeDecodeError:
        text = _legacy(data.removeprefix(codecs.BOM_UTF8))
    return text.replace("\r\n", "\n").replace("\r", "\n")


def _legacy(data: bytes) -> str:
    """Not UTF-8. Detectors go wrong on a few accents, so Western text is told by its spelling."""
    sample = data[:50_000]
    runs = re.findall(rb"[\x80-\xff]+", sample)
    if sum(map(len, runs)) > 2 * len(runs):  # whole words of another script
        from charset_normalizer import from_bytes

        if "\ufffd" * 2 in sample.decode(errors="replace") and (best := from_bytes(data).best()):
            return str(best)

    def sense(encoding: str) -> int:
        return len(_WESTERN.findall(sample.decode(encoding, "replace")))

    encoding = max(("cp1252", "mac_roman", "cp850"), key=sense)
    # A file edited on two systems can be part UTF-8.
    return "".join(_utf8_or(encoding, line) for line in data.splitlines(keepends=True))


def _utf8_or(encoding: str, line: bytes) -> str:
    try:
        return line.decode()
    except UnicodeDecodeError:
        return line.decode(encoding, "replace")


def read_text(path: Path, limit: int = MAX_FILE_BYTES) -> str:
    try:
        with path.open("rb") as file:
            data = file.read(limit + 1)
    except OSError as error:
        raise BadFile(f"{path}: {error.strerror or error}") from None
    if len(data) > limit:
        raise BadFile(f"{path} is larger than the limit of {limit:,} bytes.")
    return decode(data)


def unfenced(text: str) -> str:
    """Without the Markdown fence that comes along when a file is copied from a page."""
    fenced = re.fullmatch(r"(\s*)```\w* *(\n.*\n)```\s*", text, re.DOTALL)
    return fenced[1] + fenced[2] if fenced else text


def read_toml(path: Path) -> dict[str, Any]:
    text = unfenced(read_text(path))
    try:
        return tomllib.loads(text)
    except RecursionError:
        raise BadFile(f"{path} is nested too deeply.") from None
    except ValueError as error:
        # Word processors curl the quotes and slip in other spaces.
        with suppress(ValueError, RecursionError):
            return tomllib.loads(text.translate(_STRAIGHTENED))
        raise BadFile(f"{path}: {error}") from None
