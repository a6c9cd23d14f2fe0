"""A Textual screen as a picture, drawn cell by cell as a terminal would draw it."""

import shutil
import subprocess
from html import escape
from pathlib import Path
from typing import Any

from rich.cells import cell_len
from rich.segment import Segment
from textual.app import App

CELL_WIDTH, CELL_HEIGHT, MARGIN = 9, 18, 12

# Terminals fill these to the cell's edges, which a font would not: left, top, width and height.
_BLOCKS = {
    "▄": (0, 0.5, 1, 0.5),
    "▀": (0, 0, 1, 0.5),
    "█": (0, 0, 1, 1),
    "▌": (0, 0, 0.5, 1),
    "▎": (0, 0, 0.25, 1),
    "▏": (0, 0, 0.125, 1),
    "─": (0, 0.5, 1, 0.056),
    "━": (0, 0.445, 1, 0.167),
    "│": (0.445, 0, 0.111, 1),
}


def photograph(app: App[Any], path: Path) -> None:
    """Writes a PNG. Needs rsvg-convert and the DejaVu Sans Mono font."""
    if not (converter := shutil.which("rsvg-convert")):
        raise SystemExit("Screenshots need rsvg-convert, which is in librsvg.")
    path.parent.mkdir(parents=True, exist_ok=True)
    subprocess.run([converter, "--output", str(path)], input=_svg(app).encode(), check=True)


def _svg(app: App[Any]) -> str:
    from textual._context import visible_screen_stack

    width, height = app.size.width * CELL_WIDTH + 2 * MARGIN, app.size.height * CELL_HEIGHT + 2 * MARGIN
    visible_screen_stack.set(app._background_screens)
    strips = app.screen._compositor.render_strips()
    grounds: list[str] = []
    marks: list[str] = []
    for row, strip in enumerate(strips):
        column = 0
        for segment in strip:
            _draw(segment, column, row, grounds, marks)
            column += segment.cell_length
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}">'
        f'<rect width="{width}" height="{height}" rx="10" fill="#05090e"/>'
        f'<g transform="translate({MARGIN} {MARGIN})" font-family="DejaVu Sans Mono" font-size="15">'
        f"{''.join(grounds)}{''.join(marks)}</g></svg>"
    )


def _draw(segment: Segment, column: int, row: int, grounds: list[str], marks: list[str]) -> None:
    style = segment.style
    ink = style.color.get_truecolor().hex if style and style.color else "#ffffff"
    ground = style.bgcolor.get_truecolor().hex if style and style.bgcolor else "#000000"
    if style and style.reverse:
        ink, ground = ground, ink
    grounds.append(_box(column, row, segment.cell_length, 1, ground))
    face = ' font-weight="bold"' * bool(style and style.bold) + ' font-style="italic"' * bool(
        style and style.italic
    )
    for character in segment.text:
        if character in _BLOCKS:
            left, top, wide, tall = _BLOCKS[character]
            marks.append(_box(column + left, row + top, wide, tall, ink))
        elif character.strip():
            place = f'x="{column * CELL_WIDTH}" y="{row * CELL_HEIGHT + 14}"'
            marks.append(f'<text {place} fill="{ink}"{face}>{escape(character)}</text>')
        column += cell_len(character)


def _box(column: float, row: float, wide: float, tall: float, colour: str) -> str:
    x, y, width, height = map(
        round, (column * CELL_WIDTH, row * CELL_HEIGHT, wide * CELL_WIDTH, tall * CELL_HEIGHT)
    )
    return f'<rect x="{x}" y="{y}" width="{width}" height="{height}" fill="{colour}"/>'
