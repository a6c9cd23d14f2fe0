"""Measures the judge on held-out deeds, and exits with 1 if a target is missed."""

import argparse
import asyncio
import json
from pathlib import Path

from stones.agents.models.choice import Choice
from stones.agents.models.storyteller import ORACLE, Storyteller

from .measures import Judge
from .remembering import CACHE, remembering
from .report import HEADING, report, timing
from .sets import DATA, held_out


async def write_pool(teller: Storyteller) -> None:
    """Real readings, for simulations that cannot afford a model."""
    judges = {teller.model("judge") or "oracle": Judge(teller), "oracle": Judge(ORACLE)}
    pool = [
        {"action": case.action, "label": case.label}
        | {name: await judge.read(case.action, case.desired) for name, judge in judges.items()}
        for case in held_out()
    ]
    lines = ",\n".join(json.dumps(entry, ensure_ascii=False) for entry in pool)
    (DATA / "pool.json").write_text(f"[\n{lines}\n]\n", encoding="utf-8")


async def main(options: argparse.Namespace) -> int:
    async with remembering(Choice(options.model, options.base_url), options.cache) as teller:
        table = await report(teller, options.nights, options.baseline)
        if options.timed and teller.model("judge"):
            table.append(await timing(await teller.live(), options.timed))
        if options.pool:
            await write_pool(teller)
    print(HEADING, *table, sep="\n")
    return 0 if all(row.met for row in table) else 1


if __name__ == "__main__":
    parser = argparse.ArgumentParser(prog="python -m evals.judge", description=__doc__)
    parser.add_argument("--model", default="small")
    parser.add_argument("--base-url")
    parser.add_argument("--nights", type=int, default=200)
    parser.add_argument("--baseline", type=int, default=3, help="nights for the one-prompt judge")
    parser.add_argument("--timed", type=int, default=20, help="deeds to time; timings are never cached")
    parser.add_argument("--cache", type=Path, default=CACHE, help="where the model's answers are kept")
    parser.add_argument("--pool", action="store_true", help="also write data/pool.json")
    raise SystemExit(asyncio.run(main(parser.parse_args())))
