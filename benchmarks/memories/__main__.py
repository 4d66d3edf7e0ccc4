"""Extraction and change: python -m benchmarks.memories DATA"""

import sys
import time
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from benchmarks.harness import CACHE, DAY, Home, Transcript
from benchmarks.memories import changes, labelled, memorycode
from claude_mem.tasks.extract import extract
from claude_mem.tasks.models.classifier import Classifier


def extraction(data: Path) -> None:
    """Without the daemon, so only what is said again in the same words is merged."""
    classifier, said = Classifier(CACHE / "claude-mem/models"), set()
    kept, suggested, lasting = [], [], []
    for prompt in labelled.of_histories(data, set_aside=True):
        found = extract(prompt.message, prompt.before, classifier)
        new = [one for one in found if (prompt.project, one.text.lower()) not in said]
        said.update((prompt.project, one.text.lower()) for one in found)
        if not prompt.unsure:
            kept.append(any(not one.suggested for one in new))
            suggested.append(bool(new))
            lasting.append(bool(prompt.lasting))
    _print_f1("histories set aside", kept, lasting)
    _print_f1("the same, with suggestions", suggested, lasting)


def change_pairs(data: Path) -> None:
    sets = [("given", changes.given(data), [])]
    sets += [(name, changes.own(name), []) for name in changes.OWN_SETS]
    sets += [("given, in a crowd", changes.given(data), changes.crowd())]
    for name, pairs, crowd in sets:
        with Home() as home:
            counts = changes.measure(home, pairs, crowd)
        replaces, both, repeats = (
            _share(counts[f"{relation} right"], counts[relation])
            for relation in ("replaces", "both", "repeats")
        )
        print(
            f"Changes, {name}: replaces found {replaces}, both wrongly retired {counts['retired']},"
            f" both kept {both}, repeats merged {repeats},"
            f" memories a project {counts['memories'] / len(pairs):.0f}"
        )


def memory_code(data: Path) -> None:
    dialogues, counts = memorycode.dialogues(data), Counter()
    with Home() as home:
        for dialogue in dialogues:
            for number, turns in enumerate(dialogue.sessions):
                _write(home, dialogue.name, turns, days_ago=len(dialogue.sessions) - number)
        home.sync()
        for dialogue in dialogues:
            found = changes.memories(home, home.project(dialogue.name))
            active, superseded = (
                [memory["text"] for memory in found if memory["status"] == status]
                for status in ("active", "superseded")
            )
            counts += memorycode.score(dialogue, active, superseded)
    print(
        f"MemoryCode: updates found {_share(counts['found'], counts['updated'])},"
        f" unchanged rules superseded {_share(counts['superseded'], counts['unchanged'])},"
        f" unchanged rules kept {_share(counts['kept'], counts['unchanged'])}"
    )


def _write(home: Home, project: str, turns: list[tuple[str, str]], days_ago: int) -> None:
    transcript = Transcript(home.transcripts / project, home.project(project))
    start = time.time() - days_ago * DAY
    transcript.append(
        transcript.record(role, text, start + at) for at, (role, text) in enumerate(turns)
    )


def _print_f1(name: str, kept: Sequence[bool], lasting: Sequence[bool]) -> None:
    right = sum(one and other for one, other in zip(kept, lasting, strict=True))
    print(
        f"Extraction, {name}: F1 {2 * right / (sum(kept) + sum(lasting)):.2f},"
        f" precision {_share(right, sum(kept))}, recall {_share(right, sum(lasting))}"
    )


def _share(part: int, whole: int) -> str:
    return f"{part / whole:.2f} ({part}/{whole})"


if __name__ == "__main__":
    for benchmark in (extraction, change_pairs, memory_code):
        benchmark(Path(sys.argv[1]))
