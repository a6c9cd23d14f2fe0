"""Works out who played."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import zip_longest

from ...engine.devils import DEVILS
from .chat import Said
from .line import labelled, read_line
from .notes import words
from .roster import Roster, bare, could_be_name, is_diviner, key
from .speech import Wording, is_doing, wording
from .toss import FACES

LISTS = words("players player's characters cast party pcs present playing attendees with")
TITLES = words("title setting place location where game session")
SCENES = words("scene pressure situation")
ACTORS = words("player character who name")
ACTIONS = words("action deed does attempt tries")
WISHES = words("desired want wants wanted goal aim hope") | {"desired outcome", "so that"}
COINS = words("flip coin toss result outcome tribute tributes") | FACES.keys()
TELLINGS = words("narration instead telling consequence")
OTHERS = words(
    "note notes nb ps todo reminder date time when rules rule break snacks food pizza next recap summary "
    "edit update ooc coins score scores verdict saved winner ending end dawn devils hour round turn act "
    "system server bot admin re subject from to tags author created exported source weather mood music "
    "red orange yellow green blue indigo violet http https later meanwhile question idea aside start intro"
) | {
    "next time",
    "next week",
    "next session",
    "to do",
    "coins left",
    "final coins",
    "house rule",
    "last words",
}
_RESERVED = LISTS | TITLES | SCENES | ACTORS | ACTIONS | WISHES | COINS | TELLINGS | OTHERS
_OPENERS = words(
    "the a an it he she they we i you this that there then everyone everybody nobody someone something "
    "and but so when after before now all what who his her their our no nothing everything"
)
_INTENDS = words("wants wanted will would is was has")


def is_reserved(label: str) -> bool:
    """Whether a label such as "Note" or "Hour 2" heads something other than a player's line."""
    name = key(bare(label))
    return name in _RESERVED or name.rstrip("0123456789 #") in _RESERVED or is_diviner(label)


def listed(text: str) -> list[str]:
    """The names in "Noor (Sam), Felix and Åsa", or none if it is not such a list."""
    parts = re.split(r" ?[,;/&|+·] ?(?:and )?| and ", re.sub(r" ?\([^()]*\)", "", text).rstrip(". "))
    names = [bare(part) for part in parts if part.strip()]
    if len(names) == 1 and len(names[0].split()) > 2:
        names = names[0].split()
    return names if all(map(could_be_name, names)) else []


def declared(said: Sequence[Said]) -> tuple[list[str], set[int]]:
    """The players that the notes list, and the lines that list them."""
    for at, one in enumerate(said):
        label, _, text = (
            f"{one.speaker}:{one.text}" if one.speaker and not one.chat else one.text
        ).partition(":")
        if key(label).removesuffix(" tonight").strip() not in LISTS:
            continue
        if len(names := listed(text.strip())) > 1:
            return names, {one.line}
        names, lines = list[str](), {one.line}
        for item in said[at + 1 : at + 12] if not text.strip() else ():
            name = bare(item.speaker or item.text)
            fresh = key(name) not in map(key, names) and (len(lines) == 1 or item.line - 1 in lines)
            if item.heading or not fresh or not could_be_name(name) or is_reserved(name):
                break
            if item.speaker and not item.bulleted:
                break
            names.append(name)
            lines.add(item.line)
        if len(names) > 1:
            return names, lines
    return [], set()


@dataclass
class _Conduct:
    """What one name's lines are like."""

    lines: int = 0
    flips: int = 0
    pays: bool = False
    deeds: int = 0
    """Lines worded as deeds."""
    notes: int = 0
    """Of those, the ones that small talk never looks like."""
    maybes: int = 0
    labelled: bool = False


def inferred(said: Sequence[Said], *, chatty: bool) -> Roster:
    """Whoever flips, pays or does things. Those who only talk are not players."""
    spoken = list(_attributed(said))
    everyone = Roster.gathered(name for name, _, _ in spoken)
    conduct = {name: _Conduct() for name in everyone.names}
    payers: list[str] = []
    for spelling, text, has_label in spoken:
        own, line = conduct[everyone.exactly(spelling) or spelling], read_line(text, everyone)
        worded = wording(line)
        if (halves := labelled(line.after)) and everyone.exactly(halves[0]):
            spoken.append((*halves, True))
        payers += [payer for payer in line.toss.payers if payer and not is_reserved(payer)]
        own.lines += 1
        own.flips += bool(line.toss.flip)
        own.pays |= "" in line.toss.payers and not line.toss.named
        own.deeds += worded >= Wording.DOING or bool(line.action and line.toss.flip)
        own.notes += worded == Wording.NOTED and (line.declared or not chatty)
        own.maybes += worded == Wording.UNSURE and key(line.action.split()[0]) not in _OPENERS
        own.labelled |= has_label

    flippers = sum(bool(own.flips) for own in conduct.values())
    # A Diviner under their own name, or a bot, may call every flip.
    called = chatty and sum(bool(own.deeds and not own.flips) for own in conduct.values()) > max(
        flippers - 1, 1
    )
    any_labels = any(own.labelled for own in conduct.values())
    first = everyone.exactly(spoken[0][0]) if spoken and (said[0].speaker or "") == spoken[0][0] else None

    def plays(name: str, own: _Conduct) -> bool:
        if own.flips:
            return own.pays or not called or own.flips <= 2 * own.deeds
        if own.pays:
            return True
        if chatty:
            return bool(own.notes if flippers > 1 and not called else own.deeds)
        if not own.labelled:  # "Rain falls" has the shape of a deed too
            return own.deeds > 1 or bool(own.deeds and not any_labels and not flippers)
        is_title = name == first and own.lines == 1 and (" " in name or key(name).endswith("day"))
        return not is_title and bool(own.deeds or own.maybes > (flippers > 1))

    return Roster.gathered([*(name for name, own in conduct.items() if plays(name, own)), *payers])


def _attributed(said: Sequence[Said]) -> Iterator[tuple[str, str, bool]]:
    """Each possible name with its words, and whether it was set apart as a label."""
    section: str | None = None
    for one, following in zip_longest(said, said[1:]):
        name = bare(one.speaker or "")
        if key(name) in ACTORS and could_be_name(one.text):
            yield one.text, "tries to act", True
        elif name and one.text and (not is_reserved(one.speaker or "") or is_namesake(name, one.text)):
            opening = None if one.chat else opening_name(f"{name} .")
            yield (
                (opening[0], f"{name.removeprefix(opening[0])}: {one.text}", False)
                if opening
                else (name, one.text, True)
            )
        elif (one.heading or name or _heads_a_list(one, following)) and not (name and one.text):
            title = name or bare(one.text)
            section = title if could_be_name(title) and not is_reserved(title) else None
        elif key(name) in FACES and (opening := opening_name(one.text)):
            yield opening[0], f"({name}) {opening[1]}", False
        elif not name and (opening := opening_name(one.text)):
            yield *opening, False
        elif section and not name and _unnamed_deed(one.text):
            yield section, one.text, True


def _heads_a_list(one: Said, following: Said | None) -> bool:
    """As a name does on a line of its own, with that player's deeds below it."""
    named = (one.text.istitle() or one.text.isupper() or one.text.isalpha()) and could_be_name(one.text)
    if not (named and following) or one.chat or one.bulleted or one.indented or following.speaker:
        return False
    return following.bulleted or following.indented or _unnamed_deed(following.text)


def is_namesake(name: str, text: str) -> bool:
    """A player may be called Red or Dawn, or be noted as T."""
    if key(name) in ("h", "t"):
        line = read_line(text, Roster())
        return bool(line.action and line.toss.flip)
    if key(name) not in (*DEVILS, "dawn"):
        return False
    line = read_line(text, Roster())
    return bool(line.toss.flip) or wording(line) >= Wording.DOING


def opening_name(text: str) -> tuple[str, str] | None:
    """The subject of "Åsa gives Noor her scarf"."""
    parts = [part for part in text.split(" ") if not (part.islower() and part.endswith("ly"))] or [""]
    for count in (1, 2):
        name = " ".join(parts[:count]).lstrip("@").rstrip(",;")
        if len(parts) <= count or not could_be_name(name) or key(parts[0]) in _OPENERS or is_reserved(name):
            return None
        if is_doing(key(parts[0])) and (parts[0].islower() or not is_doing(key(parts[1]))) and count == 1:
            return None
        may_act = parts[count - 1][-1] in ",;" or key(parts[count]) in _INTENDS
        if is_doing(key(parts[count]).rstrip(",.")) or (may_act and flips(text)):
            return name, " ".join(parts[count:])
        if not parts[count][:1].isupper():
            return None
    return None


def flips(text: str) -> bool:
    line = read_line(text, Roster())
    return bool(line.toss.flip) and line.action.count(" ") > 1


def _unnamed_deed(text: str) -> bool:
    line = read_line(text, Roster())
    return bool(line.action and line.toss) or wording(line) >= Wording.DOING
