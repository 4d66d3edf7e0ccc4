"""The scores of replays. Nothing here needs a daemon."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from statistics import fmean, harmonic_mean
from typing import Literal

from benchmarks.replay.history import short
from claude_mem.client.protocol import Json

Kind = Literal["start", "prompt", "failure"]
NEEDS = ("rule", "decision", "fix", "handoff", "fact")
SHARES = (
    "Helped",
    *(f"Helped: {kind}" for kind in NEEDS),
    "Wanted",
    "Quiet",
    "Cured",
    "Quiet on failures",
    "Extraction precision",
    "Extraction recall",
    "Changed",
)
LENGTHS = ("Characters for a prompt", "Characters of a brief")

# For each measure, one value for each case that it counts.
Scores = dict[str, list[int]]


@dataclass(frozen=True)
class Moment:
    """One run of a hook that can inject."""

    kind: Kind
    session: int  # counted from 0
    event: Json  # empty at a start
    label: Json
    injected: str = ""


@dataclass(frozen=True)
class Replay:
    history: str
    moments: list[Moment]
    memories: list[Json]  # at the end, of any status


def score(replays: Iterable[Replay]) -> Scores:
    scores: Scores = defaultdict(list)
    for replay in replays:
        for verdict in verdicts(replay):
            for measure, value in verdict.items():
                scores[measure].append(value)
    return scores


def verdicts(replay: Replay) -> Iterator[dict[str, int]]:
    """For each moment, the measures that count it and its value in each."""
    sure = [
        memory
        for memory in replay.memories
        if memory["message"] and memory["type"] != "summary" and not memory.get("suggested")
        if memory["status"] != "archived"
    ]
    extracted = {short(memory["message"]) for memory in sure}
    superseded = {short(memory["message"]) for memory in sure if memory["status"] == "superseded"}
    told = ""
    for moment in replay.moments:
        told = f"{'' if moment.kind == 'start' else told}\n{moment.injected.casefold()}"
        match moment.kind:
            case "start":
                yield {"Characters of a brief": len(moment.injected)}
            case "prompt":
                yield dict([*_recall(moment, told), *_extraction(moment, extracted, superseded)])
            case "failure":
                yield dict(_failure(moment, told))


def table(scores: Scores) -> str:
    def mean(measure: str) -> float:
        return fmean(scores.get(measure) or [0])

    def row(measure: str, digits: int, count: str) -> str:
        figure = f"{mean(measure):.{digits}f}" if scores.get(measure) else "-"
        return f"{measure:<24}{figure:>6}  {count}{len(scores.get(measure, []))}"

    rows = [row(one, 2, f"{sum(scores.get(one, []))} of ") for one in SHARES]
    f1 = harmonic_mean([mean("Extraction precision"), mean("Extraction recall")])
    rows.insert(SHARES.index("Extraction recall") + 1, f"{'Extraction F1':<24}{f1:>6.2f}")
    return "\n".join(rows + [row(one, 0, "mean of ") for one in LENGTHS])


def _recall(prompt: Moment, told: str) -> Iterator[tuple[str, int]]:
    needs = prompt.label.get("needs")
    welcome = bool(needs or prompt.label.get("may"))
    yield "Characters for a prompt", len(prompt.injected)
    if needs:
        helped = _holds_a_key(told, needs)
        yield "Helped", helped
        yield f"Helped: {needs['kind']}", helped
    if prompt.injected:
        yield "Wanted", welcome
    if not welcome and prompt.session > 0:
        yield "Quiet", not prompt.injected


def _extraction(
    prompt: Moment, extracted: set[str], superseded: set[str]
) -> Iterator[tuple[str, int]]:
    if earlier := prompt.label.get("replaces"):
        yield "Changed", earlier in superseded
    if prompt.label.get("unsure"):
        return
    lasting, found = bool(prompt.label.get("lasting")), short(prompt.event["id"]) in extracted
    if found:
        yield "Extraction precision", lasting
    if lasting:
        yield "Extraction recall", found


def _failure(failure: Moment, told: str) -> Iterator[tuple[str, int]]:
    if failure.label.get("unsure"):
        return
    if "again" not in failure.label:
        yield "Quiet on failures", not failure.injected
    elif failure.label["again"].get("keys"):
        yield "Cured", _holds_a_key(told, failure.label["again"])


def _holds_a_key(told: str, label: Json) -> bool:
    return any(key.casefold() in told for key in label["keys"])
