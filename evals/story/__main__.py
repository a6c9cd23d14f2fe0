"""Measures the Diviner and the rivals beside one plain chat, and exits with 1 if a target is missed."""

import argparse
import asyncio
from pathlib import Path

from stones.agents.models.choice import Choice

from ..deed_pool import STORY_CACHE
from ..judge.remembering import remembering
from .measures import entailment
from .report import HEADING, gather, growth_row, oracle_row, told_rows, transcript
from .samples import cases


async def main(options: argparse.Namespace) -> int:
    try:
        entails = entailment()
    except ImportError as error:
        raise SystemExit(f'{error}. Install the measures with: pip install -e ".[evals]"') from None
    async with remembering(Choice(options.model, options.base_url), options.cache) as teller:
        attempts = list(cases("tuning" if options.tuning else "attempts"))[: options.attempts]
        got = await gather(teller, attempts, options.hours, options.baseline, options.each)
    if options.transcript:
        options.transcript.write_text(transcript(got, entails), encoding="utf-8")
    rows = [*told_rows(got, entails), await oracle_row(options.oracle_nights)]
    rows += [await growth_row("small"), await growth_row("capable")]
    print(HEADING, *rows, sep="\n")
    return 0 if all(row.met for row in rows) else 1


if __name__ == "__main__":
    parser = argparse.ArgumentParser(prog="python -m evals.story", description=__doc__)
    parser.add_argument("--model", default="small")
    parser.add_argument("--base-url")
    parser.add_argument("--attempts", type=int, default=120, help="attempts to tell a tails for")
    parser.add_argument("--tuning", action="store_true", help="use the attempts that are not held out")
    parser.add_argument("--hours", type=int, default=4, help="length of the model's night, with four rivals")
    parser.add_argument("--each", type=int, default=2, help="more rivals' deeds, for each devil")
    parser.add_argument("--baseline", type=int, default=20, help="attempts for the one-chat baseline")
    parser.add_argument("--oracle-nights", type=int, default=12)
    parser.add_argument("--transcript", type=Path, help="write every output here, for reading")
    parser.add_argument("--cache", type=Path, default=STORY_CACHE, help="where replies are kept")
    raise SystemExit(asyncio.run(main(parser.parse_args())))
