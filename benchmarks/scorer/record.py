"""The cases that the scorer is fitted on: real histories, and questions."""

import random
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from benchmarks.recall import sets
from benchmarks.replay.driver import live
from benchmarks.replay.history import History
from benchmarks.replay.measures import Moment, Replay
from benchmarks.scorer.cases import Case, Recorder
from benchmarks.scorer.inline import InlineHome
from claude_mem.client.protocol import Json

HERE = Path(__file__).parent
EXAMPLES = HERE.parent / "memories/examples"
SMALL_SIZES = (1, 1, 2, 2, 3, 3, 5, 5, 10, 10, 20, 30) * 3
DISTINCT_ACTIVITIES = {"commit", "pr", "review", "test", "release", "deps", "docs"}


@dataclass
class Recording:
    replay: Replay  # with briefs and cures, and no injection for a prompt
    prompts: list[Case]  # one for each of its prompts
    openings: list[Case]  # made-up first prompts


def openings() -> tuple[list[str], list[str]]:
    """Prompts that continue earlier work, and prompts that need nothing."""
    going_on, others = (HERE / "openings.txt").read_text(encoding="utf-8").split("\n\n")
    return going_on.splitlines()[1:], others.splitlines()


def examples() -> list[list[str]]:
    """Type, reach, activities and text."""
    files = sorted(file for file in EXAMPLES.glob("*.tsv") if "pairs" not in file.name)
    lines = (line for file in files for line in file.read_text(encoding="utf-8").splitlines())
    return [cells for line in lines if len(cells := line.split("\t")) == 4]


def record_history(history: History, vectors: Path) -> Recording:
    prompts, made_up, chance = [], [], random.Random(history.name)
    going_on, others = openings()
    with InlineHome(vectors) as home:
        home.configure(reranker_model="", backups=0, recall_on_prompt=False)
        recorder, name = Recorder(home.app), history.name

        def observe(moment: Moment, stdin: Json) -> None:
            if moment.kind != "prompt":
                return
            where = home.project(), stdin["session_id"]
            case = recorder.prompt(name, "replay", stdin["prompt"], *where)
            needs = moment.label.get("needs")
            case.welcome = bool(needs or moment.label.get("may"))
            prompts.append(case.mark(lambda item: bool(needs) and holds(item.text, needs["keys"])))
            if case.moment.get("first prompt") and chance.random() < 30 / len(history.sessions):
                made_up.append(recorder.prompt(name, "nothing", chance.choice(others), *where))
                made_up.append(
                    _continuing(recorder.prompt(name, "", chance.choice(going_on), *where))
                )

        return Recording(live(history, home, observe), prompts, made_up)


def record_questions(data: Path, vectors: Path) -> dict[str, list[Case]]:
    """By purpose. LoCoMo and MADial are recorded to be scored, and are never fitted on."""
    with InlineHome(vectors) as home:
        coding = sets.coding(home, data)
        conversations = {"LoCoMo": sets.locomo(home, data), "MADial": sets.madial(home, data)}
        trials = [*_on_repositories(coding), *_on_short_memories(home), *_on_rules(home)]
        home.sync()
        recorder, cases = Recorder(home.app), {"prompt": [], "search": [], "scored": []}
        for group, kind, text, project, helps in trials:
            found = {"prompt": recorder.prompt(group, kind, text, project, None)}
            if kind != "rules":
                found["search"] = recorder.search(group, kind, text, project)
            for purpose, case in found.items():
                case.welcome = helps is not None
                cases[purpose].append(case.mark(helps or (lambda _: False)))
        for name, questions in conversations.items():
            for one in questions:
                case = recorder.search(name, one.kind, one.text, one.project)
                cases["scored"].append((case, one))
    return cases


def holds(text: str, keys: list[str]) -> bool:
    return any(key.casefold() in text.casefold() for key in keys)


def _continuing(case: Case) -> Case:
    """It wants the handoff of the last conversation on its branch, or else of the last one."""
    hits = [case.hit(at) for at in range(len(case.items)) if case.items[at].type == "handoff"]
    best = max(
        hits,
        key=lambda hit: [hit.features.get(one, 0) for one in ("same branch", "last conversation")],
        default=None,
    )
    case.kind, case.welcome = "continue", best is not None
    return case.mark(lambda item: best is not None and item is best.item)


def _on_repositories(coding: list[sets.Question]) -> Iterator[tuple]:
    chance, projects = random.Random(0), sorted({one.project for one in coding})
    for one in coding:
        group = one.project.name

        def answers(item, one=one) -> bool:
            return one.is_answered_by(item.text)

        if one.kind == "silent":
            yield group, "coding", one.text, one.project, None
        else:
            yield group, "coding", one.text, one.project, answers
            elsewhere = chance.choice([other for other in projects if other.name[:5] != group[:5]])
            yield group, "another repository", one.text, elsewhere, None


def _on_short_memories(home: InlineHome) -> Iterator[tuple]:
    text = (HERE / "short_memories.txt").read_text(encoding="utf-8")
    rows = [[cell.strip() for cell in line.split("|")] for line in text.splitlines()[1:]]
    memories = [memory for memory, *_ in rows if memory]
    prompts = [(f"short {at % 4}", row[0], one) for at, row in enumerate(rows) for one in row[1:]]
    prompts += [(f"short {at % 4}", "", one) for at, one in enumerate(openings()[1])]
    chance = random.Random(0)
    for number, size in enumerate(SMALL_SIZES):
        project, held = home.project(f"short-{number}"), chance.sample(memories, size)
        _hold(home, project, held, said=number % 2)
        for group, memory, prompt in prompts:
            if memory in held:
                yield group, "short memories", prompt, project, _is(memory)
            elif chance.random() < 0.1:
                yield group, "short memories", prompt, project, None


def _on_rules(home: InlineHome) -> Iterator[tuple]:
    """A request should bring the rules for what it asks, and no others."""
    rows = [(type, set(acts.split(",")), text) for type, _, acts, text in examples()]
    rules = [row[1:] for row in rows if row[0] == "preference" and row[1] <= DISTINCT_ACTIVITIES]
    requests = [row[1:] for row in rows if row[0] == "none" and len(row[2]) < 50]
    chance = random.Random(0)
    for number, size in enumerate(SMALL_SIZES):
        project, held = home.project(f"rules-{number}"), chance.sample(rules, min(size, 6))
        _hold(home, project, [text for _, text in held], said=False)
        activities = set().union(*(acts for acts, _ in held))
        asking = [one for one in requests if one[0] & activities]
        for asked, text in chance.sample(asking, 5) + chance.sample(requests, 8):
            wanted = [rule for acts, rule in held if acts & asked]
            yield f"short {number % 4}", "rules", text, project, _is(*wanted) if wanted else None


def _hold(home: InlineHome, project: Path, texts: list[str], said: bool) -> None:
    for days_ago, text in enumerate(texts, 1):
        if said:
            home.converse(project, text, "Understood.", days_ago=days_ago)
        else:
            home.ask("remember", text=text, cwd=project)


def _is(*texts: str):
    def words(text: str) -> set[str]:
        return set(re.findall(r"[a-z]+|\w", text.lower()))

    return lambda item: any(
        2 * len(words(item.text) & words(one)) > len(words(one)) for one in texts
    )
