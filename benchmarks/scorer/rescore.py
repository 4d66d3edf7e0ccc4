"""What a scorer would have injected, from the recorded cases."""

from collections.abc import Collection
from dataclasses import replace

from benchmarks.replay.measures import Replay
from benchmarks.scorer.cases import Case
from benchmarks.scorer.record import Recording
from claude_mem.client.config import Config
from claude_mem.daemon.recall.block import compose
from claude_mem.daemon.recall.hits import Hit, distinct
from claude_mem.daemon.recall.prompting import tokens_for
from claude_mem.daemon.recall.scorer import JUDGED, Scorer
from claude_mem.daemon.store.items import Item

CONFIG = Config()


def best_hits(case: Case, scorer: Scorer, count: int, told: Collection[int] = ()) -> list[Hit]:
    return distinct(case.best(scorer.ranking, 2 * count, told), count)


def injection(
    case: Case, scorer: Scorer, floor: float, told: Collection[int] = ()
) -> tuple[str, list[Item]]:
    hits = scorer.judged(best_hits(case, scorer, max(JUDGED, CONFIG.max_items), told), case.moment)
    passed = [hit.item for hit in hits if hit.probability >= floor and hit.item.text]
    tokens = tokens_for(bool(case.moment.get("question")), CONFIG)
    return compose(passed[: CONFIG.max_items], tokens, case.terms)


def replayed(recording: Recording, scorer: Scorer, floor: float) -> Replay:
    cases, moments, told = iter(recording.prompts), [], set()
    for moment in recording.replay.moments:
        if moment.kind == "start":
            told = set()
        elif moment.kind == "prompt":
            text, shown = injection(next(cases), scorer, floor, told)
            told.update(item.id for item in shown)
            moment = replace(moment, injected=text)
        moments.append(moment)
    return replace(recording.replay, moments=moments)
