"""The cases that the scorer is fitted on: real histories, and questions."""

import random
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import product
from pathlib import Path

from benchmarks.memories.written import EXAMPLES
from benchmarks.memories.written import rows as rows_of
from benchmarks.recall import sets
from benchmarks.replay.driver import live
from benchmarks.replay.history import History
from benchmarks.replay.measures import Moment, Replay
from benchmarks.scorer.cases import Case, Recorder
from benchmarks.scorer.inline import InlineHome
from claude_mem.client.protocol import Json
from claude_mem.daemon.recall.features import MAIN_BRANCHES
from claude_mem.daemon.store.items import Item

HERE = Path(__file__).parent
SMALL_SIZES = (1, 1, 2, 2, 3, 3, 5, 5, 10, 10, 20, 30) * 3
CHOSEN = ("We use {}", "We switched to {}", "We decided on {}")
ASKING = ("{}", "which {}?", "what do we use for {}?")
DISTINCT_ACTIVITIES = {"commit", "pr", "review", "test", "release", "deps", "docs"}


@dataclass
class Recording:
    replay: Replay  # with briefs and cures, and no injection for a prompt
    prompts: list[Case]  # one for each of its prompts
    openings: list[Case]  # made-up first prompts

    def with_moments(self) -> Iterator[tuple[Moment, Case]]:
        moments = (moment for moment in self.replay.moments if moment.kind == "prompt")
        return zip(moments, self.prompts, strict=True)


def written(name: str) -> list[str]:
    """One section of prompts.txt."""
    sections = (HERE / "prompts.txt").read_text(encoding="utf-8").split("\n\n")
    return next(one for one in sections if one.startswith(f"# {name}:")).splitlines()[1:]


def examples() -> list[list[str]]:
    """Type, reach, activities and text."""
    files = sorted(file for file in EXAMPLES.glob("*.tsv") if "pairs" not in file.name)
    lines = (line for file in files for line in file.read_text(encoding="utf-8").splitlines())
    return [cells for line in lines if len(cells := line.split("\t")) == 4]


def record_history(history: History, vectors: Path) -> Recording:
    prompts, made_up, chance = [], [], random.Random(history.name)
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
            prompts.append(case.mark(lambda item: bool(needs) and meets(item, needs)))
            if case.moment.get("first prompt") and chance.random() < 30 / len(history.sessions):
                ask = partial(recorder.prompt, name, cwd=where[0], session=where[1])
                made_up.extend(_openings(ask, history.sessions[: moment.session], chance))

        return Recording(live(history, home, observe), prompts, made_up)


def record_questions(data: Path, vectors: Path) -> dict[str, list[Case]]:
    """By purpose. LoCoMo and MADial are recorded to be scored, and are never fitted on."""
    with InlineHome(vectors) as home:
        coding = sets.coding(home, data)
        conversations = {"LoCoMo": sets.locomo(home, data), "MADial": sets.madial(home, data)}
        trials = [*_on_repositories(coding), *_on_short_memories(home), *_on_rules(home)]
        trials += [
            *_looking_back(home),
            *_on_small_talk(home),
            *_on_choices(home),
            *_on_answers(home),
        ]
        home.sync()
        recorder, cases = Recorder(home.app), {"prompt": [], "search": [], "scored": []}
        for group, kind, text, project, helps, *session in trials:
            found = {}
            if kind not in ("choices", "answers"):
                found["prompt"] = recorder.prompt(group, kind, text, project, *session or [None])
            if kind not in ("rules", "looking back"):
                found["search"] = recorder.search(group, kind, text, project)
            for purpose, case in found.items():
                case.welcome = helps is not None
                cases[purpose].append(case.mark(helps or (lambda _: False)))
        for name, questions in conversations.items():
            for one in questions:
                case = recorder.search(name, one.kind, one.text, one.project)
                cases["scored"].append((case, one))
    return cases


def meets(item: Item, needs: Json) -> bool:
    """A long account of other work often holds a key by the way, which is no help."""
    if item.type == "handoff" and needs["kind"] != "handoff":
        return False
    if needs["kind"] == "rule" and (item.type == "summary" or item.author == "assistant"):
        return False
    return holds(item.text, needs["keys"])


def holds(text: str, keys: list[str]) -> bool:
    return any(key.casefold() in text.casefold() for key in keys)


def _openings(ask: Callable[..., Case], past: list[Json], chance: random.Random) -> Iterator[Case]:
    yield ask("nothing", chance.choice(written("needing nothing")))
    yield _continuing(ask("continue", chance.choice(written("going on"))))
    if not past:
        return
    earlier = chance.choice(past[-8:])
    if earlier["branch"] not in MAIN_BRANCHES:
        text = chance.choice(written("going on"))
        yield _continuing(ask("continue", text, branch=earlier["branch"]))
    goal = next((one["text"] for one in earlier["events"] if one["kind"] == "user"), "").split()
    if 5 <= len(goal) <= 60 and goal[0].isalpha():
        text = chance.choice(written("going on with a subject")).format(" ".join(goal[1:9]))
        case = ask("continue a subject", text)
        case.welcome = True
        yield case.mark(lambda item: (item.type, item.session) == ("handoff", earlier["session"]))


def _continuing(case: Case) -> Case:
    """It wants the handoff of the last conversation on its branch, or else of the last one."""
    hits = [case.hit(at) for at in range(len(case.items)) if case.items[at].type == "handoff"]
    best = max(
        hits,
        key=lambda hit: [hit.features.get(one, 0) for one in ("same branch", "last conversation")],
        default=None,
    )
    case.welcome = best is not None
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


def _short_memories() -> list[list[str]]:
    text = (HERE / "short_memories.txt").read_text(encoding="utf-8")
    return [[cell.strip() for cell in line.split("|")] for line in text.splitlines()[1:]]


def _looking_back(home: InlineHome) -> Iterator[tuple]:
    """A vague question means what the last turns were about, and nothing without them."""
    rows, chance = [row for row in _short_memories() if row[0]], random.Random(0)
    for number, size in enumerate(SMALL_SIZES):
        project, held = home.project(f"vague-{number}"), chance.sample(rows, size)
        _hold(home, project, [row[0] for row in held], said=number % 2)
        elsewhere = chance.choice([row for row in rows if row not in held])
        for row in (*held[:3], elsewhere):
            subject = " ".join(chance.sample(row[0].split(), (len(row[0].split()) + 2) // 3))
            session = home.converse(project, f"{subject}?", "Let me look.").session
            helps = _is(row[0]) if row in held else None
            vague = chance.choice(written("looking back"))
            yield f"short {number % 4}", "looking back", vague, project, helps, session
        yield f"short {number % 4}", "looking back", vague, project, None


def _on_small_talk(home: InlineHome) -> Iterator[tuple]:
    """Function words that keyword search does not know as such are no reason to speak."""
    chance, memories = random.Random(0), [row[0] for row in _short_memories() if row[0]]
    for number, line in enumerate(written("small talk")):
        said, *prompts = line.split(" | ")
        told, answered = (home.project(f"talk-{number}-{by}") for by in ("user", "assistant"))
        _hold(home, told, [said, *chance.sample(memories, number % 6)], said=True)
        home.converse(answered, chance.choice(memories), said, days_ago=2)
        _hold(home, answered, chance.sample(memories, number % 8), said=True)
        for prompt, project in product(prompts, (told, answered)):
            helps = _is(said) if prompt.startswith("+") else None
            yield f"short {number % 4}", "small talk", prompt.lstrip("+"), project, helps


def _on_short_memories(home: InlineHome) -> Iterator[tuple]:
    rows = _short_memories()
    memories = [memory for memory, *_ in rows if memory]
    prompts = [(f"short {at % 4}", row[0], one) for at, row in enumerate(rows) for one in row[1:]]
    prompts += [(f"short {at % 4}", "", one) for at, one in enumerate(written("needing nothing"))]
    chance = random.Random(0)
    for number, size in enumerate(SMALL_SIZES):
        project, held = home.project(f"short-{number}"), chance.sample(memories, size)
        _hold(home, project, held, said=number % 2)
        for group, memory, prompt in prompts:
            if memory in held:
                yield group, "short memories", prompt, project, _is(memory)
            elif chance.random() < 0.1:
                yield group, "short memories", prompt, project, None


def _on_choices(home: InlineHome) -> Iterator[tuple]:
    """A search names the job, and the memory only the tool."""
    jobs, chance = rows_of(EXAMPLES / "rivals.txt", "|"), random.Random(0)
    for number, size in enumerate(SMALL_SIZES):
        project, asked = home.project(f"choices-{number}"), chance.sample(jobs, min(size, 5) + 1)
        said = [chance.choice(CHOSEN).format(tools.split(",")[0]) for *_, tools in asked[1:]]
        _hold(home, project, said, said=False)
        for (job, *_), memory in zip(asked, [None, *said], strict=True):
            query = chance.choice(ASKING).format(job.removeprefix("the "))
            helps = memory and (lambda item, memory=memory: item.text == memory)
            yield f"short {number % 4}", "choices", query, project, helps


def _on_answers(home: InlineHome) -> Iterator[tuple]:
    """A search for what the assistant once answered, as a question or by a few keywords."""
    rows, chance = [row for row in _short_memories() if row[0] and len(row) > 2], random.Random(0)
    for number, size in enumerate(SMALL_SIZES):
        project, asked = home.project(f"answers-{number}"), chance.sample(rows, min(size, 8) + 2)
        for days_ago, (answer, question, *_) in enumerate(asked[2:], 1):
            home.converse(project, question, answer, days_ago=days_ago)
        for at, (answer, question, other, *_) in enumerate(asked):
            keywords = " ".join(sorted(question.strip("?").split(), key=len)[-3:])
            for query in (other, keywords):
                helps = _is(answer, question) if at >= 2 else None
                yield f"short {number % 4}", "answers", query, project, helps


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
        apart = [(set(), text) for text in chance.sample(written("needing nothing"), 4)]
        for asked, text in chance.sample(asking, 5) + chance.sample(requests, 8) + apart:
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
