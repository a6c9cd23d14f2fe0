"""What the story remembers, and the few lines of it that one telling needs."""

import re

from ...engine.rules import Fact, FactKind, Words
from ...engine.text import gist, likeness
from ...prompts.kinds import Character
from .person import capital, fragment, stopped, third_person
from .scene import Scene

DEAD = "dead"

_LOOKED_AT = 120
_LEANS = re.compile(r"(?i)^(?:it|its|they|their|he|his|she|her|this|that|one|whoever|whatever)\b|\bit$")
_KINDS: tuple[tuple[FactKind, str], ...] = (
    (
        "built",
        "build|make|craft|rig|fashion|invent|weave|assemble|construct|rebuild|improvise|devise|mend|repair",
    ),
    ("carried", "take|grab|snatch|pocket|steal|fetch|pick up|seize|retrieve"),
    ("where", "climb|enter|go|run|swim|crawl|cross|hide|sneak|wade|descend|leap|jump"),
)


def heads(who: Character, action: str, desired: str) -> Words:
    """It happens in the player's own words, and what they wanted becomes a fact."""
    deed, wish = fragment(action), fragment(desired)
    # A wish says "so that I can climb out", and a heads says that it is done.
    done = re.sub(r"^I (?:can|could|might|may|will)(?: be able to)? (?!(?:not|be|no|never)\b)", "I ", wish)
    outcome = third_person(done or f"I manage to {deed}", who)
    kinds: list[FactKind] = [kind for kind, verbs in _KINDS if re.match(rf"(?i)(?:{verbs})\b", deed)]
    if _LEANS.search(wish):
        # "It backs away" makes no sense without the deed that it leans on.
        before, _, last = deed.rpartition(", ")
        first, after = before if before and last in who.habits else deed, third_person(done, who, named=True)
        plain = re.fullmatch(r"[a-z]+ [^,]*", first) and not re.search(
            r"^\w+ly |\b(?:and|or|then|but)\b", first
        )
        outcome = f"{third_person(f'I {first}' if plain else f'I manage to {first}', who)}, and {after}"
    told = stopped(capital(outcome))
    facts = [Fact("fact", told, who.name)]
    if wish and not _LEANS.search(wish) and kinds:
        facts.insert(0, Fact(kinds[0], stopped(third_person(f"I managed to {deed}", who)), who.name))
    return Words(told, "player", tuple(facts))


def standing(scene: Scene) -> list[Fact]:
    """The recent facts that no X-card has struck, oldest first."""
    return [
        fact
        for fact in scene.facts[-_LOOKED_AT:]
        if fact.text != DEAD and not any(likeness(fact.text, struck) >= 0.5 for struck in scene.struck)
    ]


def relevant(scene: Scene, who: Character | None, about: str, limit: int) -> list[str]:
    """The facts that bear most on a moment, oldest first: `limit` at most, however long the night."""
    facts, topic = standing(scene), gist(about)
    places = {fact.who: index for index, fact in enumerate(facts) if fact.kind == "where"}

    def weight(index: int) -> float:
        fact = facts[index]
        own = who is not None and fact.who == who.name
        lasting = fact.kind in {"wound", "carried", "built"}
        return (
            len(topic & gist(fact.text))
            + own * (1 + lasting)
            + (fact.kind == "thread")
            + 2 * index / len(facts)
        )

    current = [i for i, fact in enumerate(facts) if fact.kind != "where" or places[fact.who] == i]
    chosen = sorted(sorted(current, key=weight, reverse=True)[:limit])
    return list(dict.fromkeys(clipped(facts[index].text, 30) for index in chosen))


def loose_ends(scene: Scene) -> list[Fact]:
    """Threads, wounds and winnings that have not come back yet, the most pressing first."""
    heard = [gist(passage) for passage in scene.said[-400:]]

    def unheard(fact: Fact) -> bool:
        # What a player won was told once when they won it.
        return sum(gist(fact.text) <= passage for passage in heard) <= (fact.kind == "fact")

    facts = [
        fact
        for fact in reversed(standing(scene)[-12:])
        if fact.kind in {"thread", "wound", "fact"}
        and fact.who is not None
        and fact.who not in scene.out
        and 3 <= len(fact.text.split()) <= 18
        and unheard(fact)
    ]
    return sorted(facts, key=lambda fact: (fact.kind == "fact", fact.who != scene.spotlight))


def foretelling(scene: Scene, name: str) -> str:
    return dict(scene.foretold).get(name, "")


def death(scene: Scene, name: str) -> str:
    """A foretold death as it follows "will", if the foretelling can be read that way."""
    found = re.search(r"\bwill ((?!not\b|never\b)[^.!?;]{3,160})", foretelling(scene, name))
    return found[1] if found else ""


def clipped(text: str, words: int) -> str:
    """No longer than a prompt has room for, even in a script without spaces."""
    return " ".join(text.split()[:words])[: words * 7]
