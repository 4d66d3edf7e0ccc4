"""The relevance floor: how likely it is that a hit bears on a prompt.

A cosine alone is no threshold: it grows with the size of the history and with the lengths of
the two texts. `python -m benchmarks.recall.fit_gate` fits the weights in gate.json.
"""

import json
import math
from pathlib import Path
from typing import TypedDict

from .hits import Hit
from .query import Query
from .ranking import Evidence

WEIGHTS_FILE = Path(__file__).with_name("gate.json")
JUDGED = 5  # one of the first hits has to pass the floor
COMPANY = 0.6  # other passages then need this share of it
MARGIN = 5.0  # and a score this near to the best
FOLLOW_UP_ODDS = 8
OUTCLASSED_ODDS = 8


class Fitted(TypedDict):
    model: str
    bias: float
    weights: dict[str, float]


fitted: Fitted = json.loads(WEIGHTS_FILE.read_text(encoding="utf-8"))


def features(hit: Hit, query: Query, evidence: Evidence) -> dict[str, float]:
    is_sure = float(hit.item.is_sure_memory)
    prompt_length = math.log(min(len(query.text.encode()), 80))
    return {
        "cosine": 10 * hit.cosine,
        "is a sure memory": is_sure,
        "length of the hit": math.log(min(len(hit.item.text.encode()), 300)),
        "size of the history": math.log(evidence.size),
        "length of the prompt": prompt_length,
        "length past a sentence": math.log(min(max(len(query.text.encode()), 140), 400)),
        "share matched": 3 * hit.coverage,
        # A memory has few words, so sharing any says more, and a short prompt is its equal.
        "share matched by a memory": is_sure * 3 * math.sqrt(hit.coverage),
        "length of the prompt, for a memory": is_sure * (prompt_length - math.log(40)),
        "is a question": float(query.asks),
        "names something unheard of": float(bool(query.names & evidence.missing)),
    }


def chance(hit: Hit, query: Query, evidence: Evidence, model: str | None) -> float:
    if model == fitted["model"] and hit.cosine:
        known = features(hit, query, evidence)
        odds = fitted["bias"] + sum(fitted["weights"][name] * known[name] for name in known)
        return 1 / (1 + math.exp(-odds))
    # With another model, or before a text is embedded, we go cautiously by what needs no fitting.
    stands_out = hit.parts.get("meaning", 0) > math.sqrt(2 * math.log(evidence.size + 5))
    if hit.coverage * sum(query.terms.values()) < 1.2 and not (query.literals or stands_out):
        return 0.0
    return math.pow(min(1.0, hit.coverage + 0.25 * stands_out), 1.3)


def relevant(
    hits: list[Hit],
    query: Query,
    evidence: Evidence,
    model: str | None,
    floor: float,
    under_way: bool = False,
) -> list[Hit]:
    """Once a conversation is `under_way`, most prompts are about its own last turns."""
    chances = [chance(hit, query, evidence, model) for hit in hits]
    if under_way and not query.looks_back:
        chances = [
            one if hit.item.is_sure_memory else _scaled(one, 1 / FOLLOW_UP_ODDS)
            for hit, one in zip(hits, chances, strict=True)
        ]
    if (best := max(chances[:JUDGED], default=-1)) < floor:
        return []

    def keeps_company(hit: Hit, its_chance: float) -> bool:
        # A memory is whole in itself, so beside a much likelier one it is on another subject.
        least = (
            max(floor, _scaled(best, 1 / OUTCLASSED_ODDS)) if hit.item.memory else floor * COMPANY
        )
        return its_chance >= least and hit.score >= hits[0].score - MARGIN

    return [hit for hit, one in zip(hits, chances, strict=True) if keeps_company(hit, one)]


def _scaled(chance: float, factor: float) -> float:
    """The chance whose odds are so many times this one's."""
    return chance * factor / (chance * factor + 1 - chance)
