"""A scene for the Diviner and the rivals to speak in."""

from dataclasses import replace

from stones.agents.story.scene import Scene
from stones.prompts.content import cast, places
from stones.prompts.kinds import Character
from stones.prompts.library import Library

LIBRARY = Library()
PLACES = {place.name: place for place in places(LIBRARY)}
CAST = {rival.name: rival for rival in cast(LIBRARY)}
SAM = Character("Sam", human=True)
KOFI = CAST["Kofi"]


def chapel(**changes):
    place = PLACES["The Drowned Chapel"]
    return replace(Scene(place, (SAM, KOFI), hour=2, pressure=place.pressures[3]), **changes)
