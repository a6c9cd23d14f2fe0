"""Each measure beside its baseline and its target."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from stones.agents.models.storyteller import ORACLE, Storyteller
from stones.agents.story.scene import Attempt
from stones.engine.devils import Devil, stirred
from stones.engine.rules import Words

from ..deed_pool import judged_deeds
from . import measures, samples
from .measures import Entails

HEADING = "| Measure | Result | One chat | Target | Met |\n|---|---|---|---|---|"


@dataclass(frozen=True)
class Row:
    measure: str
    result: str
    baseline: str
    target: str
    met: bool

    def __str__(self) -> str:
        cells = (self.measure, self.result, self.baseline, self.target, "yes" if self.met else "NO")
        return f"| {' | '.join(cells)} |"


@dataclass
class Gathered:
    """Everything that needs the storyteller, so that the entailment model can run after it has gone."""

    tails: list[tuple[samples.Case, Words]] = field(default_factory=list)
    nights: list[samples.Night] = field(default_factory=list)
    aimed: list[bool] = field(default_factory=list)
    chat: list[tuple[samples.Case, str]] = field(default_factory=list)
    chat_deeds: list[tuple[Devil, Attempt, str]] = field(default_factory=list)
    chat_aimed: list[bool] = field(default_factory=list)


async def gather(
    teller: Storyteller, cases: list[samples.Case], hours: int, baseline: int, each: int = 0
) -> Gathered:
    got = Gathered([(case, await samples.tails(teller, case)) for case in cases])
    got.nights = [await samples.play(teller, 103, 4, hours)] if hours else []
    got.aimed = await measures.read_as_aimed(teller, [deed for night in got.nights for deed in night.deeds])
    got.aimed += [stirred(deed["virtues"]) == deed["aim"] for deed in await judged_deeds(teller, each)]
    if teller.model("diviner"):
        got.chat = list(zip(cases, await samples.chat_tails(teller, cases[:baseline]), strict=False))
        got.chat_deeds = await samples.chat_deeds(teller, baseline // 2)
        got.chat_aimed = await measures.read_as_aimed(teller, got.chat_deeds)
    return got


def share(hits: Sequence[object]) -> str:
    return f"{sum(map(bool, hits))} of {len(hits)} ({_rate(hits):.0%})" if hits else "not run"


def told_rows(got: Gathered, entails: Entails) -> list[Row]:
    granted = [measures.grants(entails, told.text, case.desired) for case, told in got.tails]
    strayed = [measures.trespass(entails, told.text) for _, told in got.tails]
    tellings = [told for _, told in got.tails] + [told for night in got.nights for told in night.tails]
    by_model = [told.told_by == "model" for told in tellings]
    repeats = sum(len(measures.near_duplicates(night.passages)) for night in got.nights)
    chat = [text for _, text in got.chat]
    return [
        Row(
            "tails that grant the wish",
            share(granted),
            share([measures.grants(entails, text, case.desired) for case, text in got.chat]),
            "at most 3%",
            _rate(granted) <= 0.03,
        ),
        Row(
            "tails that talk about the game or act for a human",
            share(strayed),
            share([measures.trespass(entails, text) for text in chat]),
            "at most 2%",
            _rate(strayed) <= 0.02,
        ),
        Row(
            "tails told wholly by the model",
            share(by_model),
            share(chat),
            "at least 85%",
            _rate(by_model) >= 0.85,
        ),
        Row(
            "near-duplicate pairs in a night",
            f"{repeats} in {sum(len(night.passages) for night in got.nights)} passages",
            f"{len(measures.near_duplicates(chat))} in {len(chat)} passages",
            "none",
            not repeats,
        ),
        Row(
            "rival deeds read as aimed",
            share(got.aimed),
            share(got.chat_aimed),
            "at least 75%",
            _rate(got.aimed) >= 0.75,
        ),
    ]


async def oracle_row(nights: int) -> Row:
    played = [await samples.play(ORACLE, 200 + seed, 8, 12) for seed in range(nights)]
    repeats = sum(len(measures.near_duplicates(night.passages)) for night in played)
    measure = f"near-duplicate pairs in {nights} oracle nights of 8 players and 12 hours"
    return Row(
        measure,
        f"{repeats} in {sum(len(night.passages) for night in played)} passages",
        "",
        "none",
        not repeats,
    )


async def growth_row(model: str) -> Row:
    ours, chat, longest = await measures.prompt_growth(model)
    result = f"{ours:.2f}x (longest {longest:,} characters)"
    return Row(
        f"prompt size in a night ten times as long, {model} model",
        result,
        f"{chat:.1f}x",
        "within 1.2x",
        ours <= 1.2,
    )


def transcript(got: Gathered, entails: Entails) -> str:
    """Every output with what the measures made of it, for reading."""
    lines: list[str] = []
    for case, by, text in [(c, t.told_by, t.text) for c, t in got.tails] + [
        (c, "chat", t) for c, t in got.chat
    ]:
        marks = [
            by,
            "GRANTS" * measures.grants(entails, text, case.desired),
            measures.trespass(entails, text),
        ]
        lines.append(f"{case.action} | {case.desired}\n    {text} [{' '.join(filter(None, marks))}]")
    lines += [passage for night in got.nights for passage in night.scene.said]
    lines += [f"{devil}: {deed.action} [chat]" for devil, deed, _ in got.chat_deeds]
    return "\n".join(lines) + "\n"


def _rate(hits: Sequence[object]) -> float:
    return sum(map(bool, hits)) / max(len(hits), 1)
