"""For terminals with 256 colours, where the usual rounding turns dark water into navy and teal."""

import math
from functools import cache, lru_cache

from rich.color import Color as RichColor
from rich.segment import Segment
from rich.style import Style
from textual.color import Color, Lab, rgb_to_lab
from textual.filter import LineFilter


class FewColours(LineFilter):
    def apply(self, segments: list[Segment], background: Color) -> list[Segment]:
        return [Segment(text, style and _rounded(style), control) for text, style, control in segments]


@lru_cache(maxsize=4096)
def _rounded(style: Style) -> Style:
    ink, ground = style.color, style.bgcolor
    return style + Style(color=ink and nearest(ink), bgcolor=ground and nearest(ground))


@lru_cache(maxsize=4096)
def nearest(colour: RichColor) -> RichColor:
    """The nearest to the eye, among the greys too. People redefine the first 16, so those are left out."""
    wanted = _lab(colour)
    return min(_palette(), key=lambda entry: math.dist(wanted, entry[1]))[0]


@cache
def _palette() -> list[tuple[RichColor, Lab]]:
    return [(colour, _lab(colour)) for colour in map(RichColor.from_ansi, range(16, 256))]


def _lab(colour: RichColor) -> Lab:
    return rgb_to_lab(Color(*colour.get_truecolor()))
