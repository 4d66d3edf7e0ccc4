"""Extraction and change, through the daemon: python -m benchmarks.memories DATA"""

import json
import sys
import time
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from benchmarks.harness import DAY, Home, Transcript
from benchmarks.memories import changes, fit, labelled, memorycode


def extraction(data: Path) -> None:
    prompts = list(labelled.prompts(data))
    durable = [prompt.durable for prompt in prompts]
    # The daemon has only the shipped weights, so the folds call its extractor directly.
    embed = fit.default_embedder()
    _print_f1("each repository left out in turn", fit.left_out_in_turn(prompts, embed), durable)
    _print_f1("the same, with no embeddings", fit.left_out_in_turn(prompts, embed, ""), durable)
    with Home() as home:
        for file in {label["file"] for label in labelled.labels(data)}:
            _copy(data / "transcripts" / file, home, file.split("/")[1])
        home.sync()
        listed = home.ask("list", all=True, status="any", limit=0)["memories"]
    sources = {memory["message"] for memory in listed if memory["type"] != "summary"}
    kept = [prompt.message.id in sources for prompt in prompts]
    _print_f1("the daemon, fitted on these prompts", kept, durable)


def change_pairs(data: Path) -> None:
    sets = [("given", changes.given(data), [])]
    sets += [(name, changes.own(name), []) for name in changes.OWN_SETS]
    sets += [("given, in a crowd", changes.given(data), labelled.written("lasting.txt"))]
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


def _copy(source: Path, home: Home, project: str) -> None:
    target = home.transcripts / project / source.name
    target.parent.mkdir(parents=True, exist_ok=True)
    moved = {"cwd": str(home.project(project))}
    with source.open(encoding="utf-8") as lines:
        target.write_text("".join(json.dumps(json.loads(line) | moved) + "\n" for line in lines))


def _print_f1(name: str, kept: Sequence[bool], durable: Sequence[bool]) -> None:
    right = sum(one and other for one, other in zip(kept, durable, strict=True))
    print(
        f"Extraction, {name}: F1 {2 * right / (sum(kept) + sum(durable)):.2f},"
        f" precision {_share(right, sum(kept))}, recall {_share(right, sum(durable))}"
    )


def _share(part: int, whole: int) -> str:
    return f"{part / whole:.2f} ({part}/{whole})"


if __name__ == "__main__":
    for benchmark in (extraction, change_pairs, memory_code):
        benchmark(Path(sys.argv[1]))
