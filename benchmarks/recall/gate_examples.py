"""Prompts with and without an answer, against projects from one memory to thousands of passages."""

import random
import re
import time
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from benchmarks.harness import Home
from benchmarks.recall.sets import Question
from claude_mem.daemon.recall.context import POOL
from claude_mem.daemon.recall.hits import Hit
from claude_mem.daemon.recall.query import Query, parse_query
from claude_mem.daemon.recall.ranking import Evidence
from claude_mem.daemon.recall.routine import says_something, subject_terms, typed_text
from claude_mem.daemon.recall.search import Where, find
from claude_mem.daemon.server.state import State
from claude_mem.daemon.store import scopes, sessions
from claude_mem.tasks.formats import read_transcript
from claude_mem.tasks.models.serving import Embedder
from claude_mem.tasks.records import Message

SMALL_SIZES = (1, 1, 2, 2, 3, 3, 5, 5, 10, 10, 10, 20, 30) * 4


@dataclass(frozen=True)
class Trial:
    group: str  # left out together
    kind: str
    prompt: str
    projects: tuple[Path, ...]
    answerable: bool
    session: str = ""  # the prompt's own, which is left out


class Seen(NamedTuple):
    trial: Trial
    query: Query
    hits: list[Hit]
    evidence: Evidence


def write_trials(home: Home, coding: list[Question]) -> list[Trial]:
    return [
        *_on_repositories(coding),
        *_real_prompts_elsewhere(home, coding),
        *_on_one_conversation(home, coding),
        *_on_short_memories(home),
    ]


def look_up(home: Home, trials: list[Trial]) -> Iterator[Seen]:
    """Rank in this process, to see what the gate sees."""
    home.sync()
    home.stop()
    state = State(home.paths)
    embedder = Embedder(state.config.embedding_model, home.paths.models)
    with state.database.read() as db:
        for trial in sorted(trials, key=lambda trial: trial.projects):
            ids = tuple(scopes.find(db, f"project:{one}") or 0 for one in trial.projects)
            query = parse_query(typed_text(trial.prompt), time.time())
            own = sessions.find(db, trial.session)
            where = Where(ids, outside=(own.id, 0) if own else None)
            hits, evidence = find(state, db, query, where, POOL, embedder, bool)
            useful = [
                hit for hit in hits if says_something(hit.item, query) and subject_terms(query)
            ]
            yield Seen(trial, query, useful, evidence)


def _on_repositories(coding: list[Question]) -> Iterator[Trial]:
    chance, everywhere = random.Random(0), sorted({one.project for one in coding})
    for one in coding:
        others = tuple(project for project in everywhere if project != one.project)
        group, answerable = one.project.name, one.kind != "silent"
        yield Trial(group, "own repository", one.text, (one.project,), answerable)
        yield Trial(group, "all repositories", one.text, tuple(everywhere), answerable)
        yield Trial(group, "another repository", one.text, (chance.choice(others),), False)


def _real_prompts_elsewhere(home: Home, coding: list[Question]) -> Iterator[Trial]:
    """What was typed in one repository has no answer in another, and seldom one in its own."""
    chance, everywhere = random.Random(0), sorted({one.project for one in coding})
    for project in everywhere:
        unrelated = [one for one in everywhere if one.name[:5] != project.name[:5]]
        for file in sorted((home.transcripts / project.name).rglob("*.jsonl")):
            for session, said in read_transcript(file, None).events:
                if isinstance(said, Message) and said.role == "user":
                    for elsewhere in (
                        chance.choice(unrelated),
                        home.project(f"short-{chance.randrange(len(SMALL_SIZES))}"),
                    ):
                        yield Trial(project.name, "real prompts", said.text, (elsewhere,), False)
                    yield Trial(
                        project.name,
                        "real prompts at home",
                        said.text,
                        (project,),
                        False,
                        session.id,
                    )


def _on_one_conversation(home: Home, coding: list[Question]) -> Iterator[Trial]:
    """Small projects of real passages: each is a copy of a conversation that holds an answer."""
    copies: dict[str, Path] = {}
    for one in (one for one in coding if one.file):
        file, session = one.file, Path(one.file).stem
        if session not in copies:
            copies[session] = project = home.project(f"only-{session}")
            text = (home.transcripts / file).read_text(encoding="utf-8")
            text = text.replace(f'"cwd":"{one.project}"', f'"cwd":"{project}"')
            text = re.sub(r'("sessionId": ?")', r"\1only-", text)
            (home.transcripts / f"only-{session}.jsonl").write_text(text, encoding="utf-8")
        yield Trial(one.project.name, "one conversation", one.text, (copies[session],), True)
    chance = random.Random(0)
    for one in (one for one in coding if one.kind == "silent"):
        for project in chance.sample(sorted(copies.values()), 2):
            yield Trial(one.project.name, "one conversation", one.text, (project,), False)


def _on_short_memories(home: Home) -> Iterator[Trial]:
    text = Path(__file__).with_name("short_memories.txt").read_text(encoding="utf-8")
    rows = [
        [cell.strip() for cell in line.split("|")] for line in text.splitlines() if line[0] != "#"
    ]
    memories = [memory for memory, *_ in rows if memory]
    prompts = [(f"short {at % 4}", row[0], one) for at, row in enumerate(rows) for one in row[1:]]
    chance = random.Random(0)
    for number, size in enumerate(SMALL_SIZES):
        project, held = home.project(f"short-{number}"), chance.sample(memories, size)
        for memory in held:
            home.ask("remember", text=memory, cwd=project)
        for group, memory, prompt in prompts:
            if memory in held or chance.random() < 0.2:
                yield Trial(group, "short memories", prompt, (project,), memory in held)
