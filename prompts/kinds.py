"""Places, characters and the table's wishes. Saves hold these whole, so a new field needs a default."""

from dataclasses import dataclass
from typing import Literal

from ..engine.devils import Devil

World = Literal["fantasy", "present", "planet"]
Temperament = Literal["steady", "hoarder", "grudge", "helper", "gambler"]
Tone = Literal["gentle", "eerie", "grim"]

WORLDS: dict[World, str] = {"fantasy": "Fantasy", "present": "The present day", "planet": "Another planet"}


@dataclass(frozen=True)
class Place:
    name: str
    description: str = ""
    world: World | None = None
    devils: tuple[Devil, ...] = ()
    """The devils that it draws."""
    pressures: tuple[str, ...] = ()
    """Troubles that an hour can bring."""


@dataclass(frozen=True)
class Character:
    name: str
    about: str = ""
    want: str = ""
    fear: str = ""
    voice: str = ""
    temperament: Temperament = "steady"
    leanings: tuple[Devil, ...] = ()
    """The virtues that come most easily."""
    human: bool = False
    as_self: bool = False
    """A person playing themselves, of whom the story invents no past."""


@dataclass(frozen=True)
class Care:
    tone: Tone = "eerie"
    keep_out: tuple[str, ...] = ()
    off_screen: tuple[str, ...] = ()
    language: str | None = None
