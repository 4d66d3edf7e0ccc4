"""Extraction and change: python -m benchmarks.memories DATA"""

import argparse
import time
from collections import Counter
from dataclasses import replace
from pathlib import Path

from benchmarks.harness import DAY, Home, Transcript
from benchmarks.memories import changes, histories, memorycode, samples
from benchmarks.replay.history import History, is_set_aside, names
from benchmarks.replay.measures import Replay, score


def extraction(data: Path, for_judging: Path | None) -> None:
    loaded, found = [], []
    for name in filter(is_set_aside, names(data)):
        with Home() as home:
            home.configure(reranker_model="", backups=0)
            loaded.append(histories.load(History.load(data, name), home))
            found += samples.of(home, loaded[-1].memories)
    _print_f1("histories set aside", loaded)
    _print_f1("the same, with suggestions", list(map(_with_suggestions, loaded)))
    if for_judging:
        samples.write(found, for_judging)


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


def _with_suggestions(replay: Replay) -> Replay:
    return replace(replay, memories=[one | {"suggested": False} for one in replay.memories])


def _print_f1(name: str, loaded: list[Replay]) -> None:
    scores = score(loaded)
    kept, lasting, changed = (
        scores[measure] for measure in ("Extraction precision", "Extraction recall", "Changed")
    )
    right = sum(kept)
    print(
        f"Extraction, {name}: F1 {2 * right / (len(kept) + len(lasting)):.2f},"
        f" precision {_share(right, len(kept))}, recall {_share(right, len(lasting))},"
        f" changes found {sum(changed)} of {len(changed)}"
    )


def _share(part: int, whole: int) -> str:
    return f"{part / whole:.2f} ({part}/{whole})"


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--only", choices=("histories", "pairs", "memorycode"))
    parser.add_argument(
        "--samples",
        type=Path,
        metavar="FOLDER",
        help="write random memories and summaries of the set-aside histories there, for a judge",
    )
    options = parser.parse_args()
    if options.only in (None, "histories"):
        extraction(options.data, options.samples)
    if options.only in (None, "pairs"):
        change_pairs(options.data)
    if options.only in (None, "memorycode"):
        memory_code(options.data)
