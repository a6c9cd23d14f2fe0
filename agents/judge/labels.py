"""The eight things that a deed can be read as."""

from typing import Literal

from ...engine.devils import DEVILS, Devil

Label = Devil | Literal["none"]
LABELS: tuple[Label, ...] = (*DEVILS, "none")
