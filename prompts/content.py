"""Places and rivals: ours, and the small files that users write."""

from collections.abc import Callable, Iterable
from difflib import get_close_matches
from pathlib import Path
from typing import Any, TypeVar, get_args

from ..engine.devils import DEVILS
from ..engine.rules import Malformed
from ..engine.text import MAX_NAME, MAX_TEXT, checked, fold
from .files import BadFile, read_toml
from .kinds import WORLDS, Character, Place, Pronouns, Temperament
from .library import SHIPPED, Library

MAX_PLACE_NAME = 60
MAX_DESCRIPTION = 800
MAX_PHRASE = 60
MAX_LIST = 100

Named = TypeVar("Named", Place, Character)

MATERIALS = ("things", "fixtures", "spots", "threats", "hazards", "strangers")
_LINES = ("sinks", "sunk", "rescues", "last_words")
_PLACE_KEYS = ("name", "description", "world", "devils", "pressures", "deaths", *MATERIALS)
_RIVAL_KEYS = (
    *("name", "about", "want", "fear", "voice", "temperament", "leanings", "pronouns", "keepsake", "habits"),
    *_LINES,
)
_DEVIL_NAMES = {
    name: devil for devil, nature in DEVILS.items() for name in (devil, nature.virtue, nature.drawn_to)
}
_WORLD_NAMES = {name: world for world, label in WORLDS.items() for name in (world, label.lower())}
_PRONOUN_NAMES = {name: name for name in get_args(Pronouns)} | {
    "they/them": "they",
    "she/her": "she",
    "he/him": "he",
}
_TEMPERAMENTS = {name: name for name in get_args(Temperament)}


def places(library: Library) -> list[Place]:
    """Every place. One in `home/places/` replaces ours of the same name."""
    return _gathered(library, "places", "places", {".toml"}, load_place)


def cast(library: Library) -> list[Character]:
    """Every rival. One in `home/rivals/` replaces ours of the same name."""
    return _gathered(library, "cast", "rivals", {".toml", ".json", ".png"}, load_rival)


def load_place(path: Path) -> Place:
    """Raises `BadFile`."""
    form = _Form(path, _PLACE_KEYS)
    devils = form.choices("devils", _DEVIL_NAMES)
    if not devils:
        raise BadFile(f'{path}: a place must draw a devil. Add a line such as devils = ["violet"].')
    return Place(
        name=form.text("name", MAX_PLACE_NAME, required=True),
        description=form.text("description", MAX_DESCRIPTION),
        world=form.choice("world", _WORLD_NAMES, None),
        devils=devils,
        pressures=tuple(line if line[-1] in '.!?…"”。' else f"{line}." for line in form.texts("pressures")),
        deaths=tuple(death.removeprefix("will ").rstrip(".") for death in form.texts("deaths")),
        **{key: tuple(map(definite, form.texts(key, MAX_PHRASE))) for key in MATERIALS},
    )


def load_rival(path: Path) -> Character:
    """A rival from our TOML, or from a character card in JSON or PNG. Raises `BadFile`."""
    if path.suffix.lower() != ".toml":
        from .cards import load_card

        return load_card(path)
    form = _Form(path, _RIVAL_KEYS)
    lines: dict[str, Any] = {key: form.texts(key) for key in _LINES}
    return Character(
        name=form.text("name", MAX_NAME, required=True),
        about=form.text("about"),
        want=form.text("want"),
        fear=form.text("fear"),
        voice=form.text("voice"),
        temperament=form.choice("temperament", _TEMPERAMENTS, "steady"),
        leanings=form.choices("leanings", _DEVIL_NAMES),
        pronouns=form.choice("pronouns", _PRONOUN_NAMES, "they"),
        keepsake=_bare(form.text("keepsake", MAX_PHRASE)),
        habits=form.texts("habits", MAX_PHRASE),
        **lines,
    )


def definite(phrase: str) -> str:
    """A noun as a sentence can use it: "a rope" and "rope" become "the rope". Names stay as they are."""
    bare = _bare(phrase)
    return phrase if bare == phrase and phrase[:1].isupper() else f"the {bare}"


def _bare(phrase: str) -> str:
    first, _, rest = phrase.partition(" ")
    return rest if rest and first.lower() in {"a", "an", "the", "my", "his", "her", "their"} else phrase


def _gathered(
    library: Library, ours: str, theirs: str, suffixes: set[str], load: Callable[[Path], Named]
) -> list[Named]:
    found = {fold(one.name): one for one in map(load, sorted((SHIPPED / ours).glob("*.toml")))}
    sources: dict[str, Path] = {}
    for path in _own_files(library, theirs):
        try:
            if path.suffix.lower() not in suffixes:
                raise BadFile(f"{path}: its name should end in {' or '.join(sorted(suffixes))}.")
            one = load(path)
            if (first := sources.setdefault(fold(one.name), path)) != path:
                raise BadFile(f"{path}: {first.name} already uses the name {one.name}.")
            found[fold(one.name)] = one
        except BadFile as error:
            library.complain(f"{str(error).rstrip('.')}. It is left out.")
    return list(found.values())


def _own_files(library: Library, name: str) -> list[Path]:
    if not library.home or not (folder := library.home / name).is_dir():
        return []
    try:
        paths = sorted(path for path in folder.iterdir() if path.is_file())
    except OSError as error:
        library.complain(f"{folder}: {error.strerror or error}.")
        return []
    litter = ("~", ".bak", ".swp", "thumbs.db", "desktop.ini")
    return [path for path in paths if path.name[0] not in ".#" and not path.name.lower().endswith(litter)]


class _Form:
    """One TOML file, read forgivingly. Each fault names the file and the key."""

    def __init__(self, path: Path, keys: Iterable[str]) -> None:
        self.path = path
        self.values = {
            key.strip().lower().replace(" ", "_").replace("-", "_"): value
            for key, value in read_toml(path).items()
        }
        known = {key: key for key in keys}
        for key in self.values:
            self._known("the key", key, known)

    def text(self, key: str, limit: int = MAX_TEXT, *, required: bool = False) -> str:
        if required and key not in self.values:
            raise BadFile(f'{self.path}: add a line such as {key} = "…".')
        return self._clean(key, self.values.get(key, ""), limit, required=required)

    def texts(self, key: str, limit: int = MAX_TEXT) -> tuple[str, ...]:
        value: Any = self.values.get(key, [])
        items: Any = value.splitlines() if isinstance(value, str) else value
        if not isinstance(value, str | list):
            raise BadFile(f"{self.path}: {key} should be a list of text.")
        if len(items) > MAX_LIST:
            raise BadFile(f"{self.path}: {key} has {len(items):,} entries. The most is {MAX_LIST}.")
        cleaned = (self._clean(f"an entry in {key}", item, limit, required=False) for item in items)
        return tuple(dict.fromkeys(item for item in cleaned if item))

    def choice(self, key: str, names: dict[str, Any], default: Any) -> Any:
        return self._known(key, word, names) if (word := self.text(key)) else default

    def choices(self, key: str, names: dict[str, Any]) -> tuple[Any, ...]:
        words = [word.strip() for item in self.texts(key) for word in item.split(",")]
        return tuple(dict.fromkeys(self._known(key, word, names) for word in words if word))

    def _known(self, what: str, word: str, names: dict[str, Any]) -> Any:
        if (plain := fold(word).rstrip(".")) in names:
            return names[plain]
        near = get_close_matches(plain, names, 1)
        hint = f"Did you mean {near[0]}?" if near else f"Use {', '.join(dict.fromkeys(names.values()))}."
        raise BadFile(f"{self.path}: {what} {word[:40]!r} is unknown. {hint}")

    def _clean(self, what: str, value: Any, limit: int, *, required: bool) -> str:
        if not isinstance(value, str):
            raise BadFile(f"{self.path}: {what} should be text in quotes.")
        try:
            return checked(value, what, limit, required=required)
        except Malformed as error:
            raise BadFile(f"{self.path}: {error}") from None
