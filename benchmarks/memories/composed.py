"""Examples put together from parts, which teach plain wordings and what competes with what."""

from collections.abc import Iterator
from random import Random
from string import ascii_lowercase

from benchmarks.memories.written import EXAMPLES, rows

Pair = tuple[str, str, str]  # relation, earlier, later

# In braces: the choice, its job in English and in Chinese, and the choice that it replaces.
BARE = [
    "We use {0}",
    "we're on {0}",
    "We decided to use {0}",
    "Use {0}",
    "我们用 {0}",
    "統一用 {0}",
]
CHOSEN = [
    "We use {0} for {1}",
    "We decided on {0} for {1}",
    "for {1} it's {0}",
    "Always use {0} for {1}",
    "We'll use {0} for {1}",
    "We chose {0} for {1}, because the team knows it",
    "Let's use {0} for {1}",
    "Use {0} for {1}",
    "{2}用 {0}",
    "{2}我们决定用 {0}",
]
SWITCHED = [
    "We switched to {0}",
    "We moved to {0}",
    "we'll go with {0} instead",
    "we use {0} now",
    "改用 {0} 了",
    "已经换成 {0}",
    "We switched {1} to {0}",
    "we migrated {1} to {0} last week",
    "From now on use {0} for {1}",
    "We no longer use {3}, we use {0}",
    "{0} replaces {3}",
    "Actually, scratch that, use {0} for {1}",
    "{1} now uses {0}",
    "{2}改用 {0} 了",
    "{2}從 {3} 換成 {0}",
    "以后改用 {0}",
    "以后{2}用 {0}",
]
# In braces: a part of the system, and its choice.
OF_A_PART = ["{0} uses {1}", "{0} is on {1}", "we use {1} in {0}"]
PART_SWITCHED = ["{0} now uses {1}", "{0} has switched to {1}", "we moved {0} to {1}"]
SECOND_THOUGHTS = [
    "Hmm, no: we'll go with {0}",
    "Actually no, {0}",
    "wait, let's use {0} instead",
    "On second thought, {0}",
    "No, make that {0}",
    "不对，还是用 {0}",
]
REMARKS = [
    "Never run cleanups on the shared {0}",
    "Don't upgrade {0} without asking",
    "{0} is pinned to version 3 now",
    "The {0} config lives in ops/",
    "{1} is now checked on every push",
    "{1} is monitored from now on",
    "We now also support {3}",
    "We keep a copy in {3} too",
    "{2}现在每天检查一次",
    "不要随便升级 {0}",
]
PARTS = rows(EXAMPLES / "parts.txt", "|")
# In braces: a habit in English and in Chinese.
FOR = [
    "Always {0}",
    "{0}",
    "From now on, {0}",
    "You can {0} now",
    "we {0} here",
    "以后都要{1}",
    "可以{1}了",
]
AGAINST = [
    "Never {0}",
    "Don't {0}",
    "don't {0} anymore",
    "We no longer {0}",
    "不要{1}",
    "以後別再{1}",
]
REASONS = [
    ", because it saves time",
    ", the team depends on it",
    " since CI expects it",
    " because we need the speed",
]
NAMED = [
    "function",
    "method",
    "variable",
    "class",
    "argument",
    "attribute",
    "table",
    "branch",
    "constant",
    "test",
]
# In braces: what is named, start or end, prefix or suffix, and the affix.
AFFIXED = [
    "Always {1} {0} names with '{3}'",
    "From now on, {0} names should {1} with '{3}'",
    "Use the {2} '{3}' for {0} names",
    "I want all {0} names to {1} with {3}",
    "When you name a {0}, {1} it with '{3}'",
    "We {2} our {0} names with '{3}'",
    "Please {1} every {0} name with '{3}'",
    "I need you to {1} all your {0} names with '{3}'",
]
NUMBERED = ["worker", "node-", "Tenant", "shard ", "service s", "queue q", "job ", "db"]
# In braces: the part and the setting, both again in Chinese, and the value.
SET = [
    "The {1} of {0} is {4}",
    "{0} {1} is {4}",
    "{1} is {4} for {0}",
    "the {1} for {0} should be {4}",
    "For {0} we set the {1} to {4}",
    "{0} has {1} {4}",
    "{0} runs on {1} {4}",
    "{2}的{3}是 {4}",
    "{2}{3}设为 {4}",
]
RESET = [
    "The {1} of {0} is now {4}",
    "we changed the {1} for {0} to {4}",
    "{0} {1} is {4} from now on",
    "new {1} for {0}: {4}",
    "{0} moved to {1} {4}",
    "{0} now runs on {1} {4}",
    "{0} now has {1} {4}",
    "{2}的{3}改成 {4} 了",
    "{2}{3}現在是 {4}",
]
# For English and for Chinese; in braces, an action.
BANS = {True: ["Never {}", "Don't {}", "We never {}"], False: ["不要{}", "禁止{}"]}
CUSTOMS = {True: ["We {}", "Always {}", "{}"], False: ["我们{}", "统一{}"]}
NEW_CUSTOMS = {True: ["We {} now", "From now on, {}"], False: ["以后{}", "现在改成{}"]}
ADDITIONS = {True: ["We also {}", "We {} too", "You can {} as well"], False: ["也可以{}"]}
UPDATES = [
    "{0} is {3}",
    "Update: the {0} is {3}",
    "Decision: the {0} is {3}",
    "The {0} is {3} now",
    "We changed the {0} to {3}",
    "{1}改成 {3} 了",
]


def composed_sentences(random: Random, count: int) -> Iterator[tuple[str, str | None, str]]:
    """Each with its type, and its activity if it is a rule."""
    frames, habits, jobs = (
        rows(EXAMPLES / f"{name}.txt", "|") for name in ("frames", "habits", "rivals")
    )
    for type, frame in random.choices(frames, k=count):
        (activity, *habit), (*job, choices) = random.choice(habits), random.choice(jobs)
        is_rule = type != "none" and ("{0}" in frame or "{1}" in frame)
        text = frame.format(*habit, random.choice(choices.split(",")), *job)
        yield type, activity if is_rule else None, text
    for *setting, values in random.choices(rows(EXAMPLES / "settings.txt", "|"), k=count // 4):
        part, value = random.choice(PARTS), random.choice(values.split(","))
        wording = random.choice(SET[:1] + SET[-2:] + RESET)
        yield "fact", None, wording.format(part[0], setting[0], part[1], setting[1], value)


def composed_pairs(random: Random, count: int) -> Iterator[Pair]:
    jobs, settings = (rows(EXAMPLES / name, "|") for name in ("rivals.txt", "settings.txt"))
    habits = rows(EXAMPLES / "habits.txt", "|")
    kinds = [
        (_choices, jobs, 14),
        (_rivals, jobs, 18),
        (_settings, settings, 8),
        (_rules, habits, 3),
        (_names, NAMED, 3),
        (_actions, rows(EXAMPLES / "actions.txt", "|"), 5),
    ]
    for compose, parts, _ in random.choices(kinds, [often for *_, often in kinds], k=count):
        yield compose(random, parts)


def _rivals(random: Random, jobs: list[list[str]]) -> Pair:
    """Only the two names tell whether these compete. The best known come first in each list."""

    def choices(job: list[str]) -> list[str]:
        names = job[2].split(",")
        return random.sample(names[: random.choice([3, len(names)])], 2)

    job, other = random.choices(jobs, [job[2].count(",") for job in jobs], k=2)
    (old, new), (apart, _) = choices(job), choices(other)
    if random.random() < 0.25:
        part, elsewhere = (name for name, _ in random.sample(PARTS, 2))
        first, then = random.choice(OF_A_PART), random.choice(OF_A_PART[:1] + PART_SWITCHED)
        relation, *said = random.choice(
            [("replaces", part, new)] * 2 + [("both", elsewhere, new), ("both", part, apart)]
        )
        is_rival = other is job and said[0] == part
        return "replaces" if is_rival else relation, first.format(part, old), then.format(*said)
    first = random.choice(BARE * 2 + SWITCHED[:2] + CHOSEN[:1] * 3 + CHOSEN[-2:]).format(old, *job)
    if first.isascii() and random.random() < 0.15:
        first += random.choice(REASONS)
    then = random.choice(SWITCHED[:6] * 2 + SWITCHED[-2:-1] + BARE[:3])
    if other is job or random.random() < 0.5:
        return "replaces", first, then.format(new)
    return "both", first, then.format(apart)


def _choices(random: Random, jobs: list[list[str]]) -> Pair:
    def said(wordings: list[str], choice: str, job: list[str], former: str = "") -> str:
        return random.choice(wordings).format(choice, job[0], job[1], former)

    job, other = random.choices(jobs, [len(job[2]) for job in jobs], k=2)
    while other is job:
        other = random.choice(jobs)
    old, new = random.sample(job[2].split(","), 2)
    apart, former = random.sample(other[2].split(","), 2)
    first, part = said(BARE + CHOSEN, old, job), [name for name, _ in random.sample(PARTS, 2)]
    return random.choice(
        [
            *[("replaces", first, said(SWITCHED, new, job, old))] * 3,
            *[("replaces", said(CHOSEN, old, job), said(CHOSEN, new, job))] * 2,
            *[("replaces", first, said(SECOND_THOUGHTS, new, job))] * 4,
            ("replaces", said(CHOSEN, old, job), said(["Never use {0} for {1}"], old, job)),
            ("replaces", said(SWITCHED[:6], old, job), said(SWITCHED[:6] + BARE, new, job)),
            *[("both", first, said(REMARKS, old, job, new))] * 2,
            ("replaces", said(SWITCHED[:9], old, job), said(SWITCHED, new, job, old)),
            ("replaces", said(SWITCHED[:9], old, job), said(BARE, new, job)),
            ("both", said(SWITCHED[:9], old, job), said(BARE, apart, other)),
            *[("both", first, said(SWITCHED, apart, other, former))] * 3,
            ("both", first, said(BARE + CHOSEN, apart, other)),
            ("both", f"{part[0]} uses {old}", f"{part[1]} {random.choice(['', 'now '])}uses {new}"),
            *[("replaces", f"{part[0]} uses {old}", f"{part[0]} now uses {new}")] * 2,
            ("both", f"{job[1]}用 {old}", f"{other[1]}改用 {apart} 了"),
            ("both", f"{job[1]}用 {old}", f"{other[1]}换成 {new} 了"),
            ("both", f"The tests use {old}", said(SWITCHED[:6], new, job)),
            ("repeats", said(CHOSEN, old, job), said(BARE + CHOSEN[:5], old, job)),
            ("repeats", first, first + random.choice(REASONS)),
        ]
    )


def _settings(random: Random, settings: list[list[str]]) -> Pair:
    def said(wording: str, part: list[str], setting: list[str], value: str) -> str:
        return wording.format(part[0], setting[0], part[1], setting[1], value)

    part, other_part = random.sample(PARTS, 2)
    if random.random() < 0.25:
        name = random.choice(NUMBERED)
        part, other_part = ([f"{name}{number}"] * 2 for number in random.sample(range(60), 2))
    setting, other = random.sample(settings, 2)
    old, new = random.sample(setting[2].split(","), 2)
    wording, bare = random.choice(SET), f"The {setting[0]} is {old}"
    first, then = said(wording, part, setting, old), random.choice([*SET, *RESET, *[wording] * 4])
    return random.choice(
        [
            *[("replaces", first, said(then, part, setting, new))] * 3,
            *[("replaces", bare, random.choice(UPDATES).format(*setting, new))] * 2,
            ("both", bare, random.choice(UPDATES).format(*other, other[2].split(",")[0])),
            *[("both", first, said(then, other_part, setting, new))] * 2,
            ("both", first, said(then, other_part, setting, old)),
            *[("both", first, said(then, part, other, random.choice(other[2].split(","))))] * 2,
            ("repeats", first, said(random.choice(SET), part, setting, old)),
        ]
    )


def _rules(random: Random, habits: list[list[str]]) -> Pair:
    (_, *habit), (_, *other) = random.sample(habits, 2)
    side, opposite = random.sample([FOR, AGAINST], 2)
    first = random.choice(side).format(*habit)
    return random.choice(
        [
            *[("replaces", first, random.choice(opposite).format(*habit))] * 2,
            *[("both", first, random.choice(FOR + AGAINST).format(*other))] * 2,
            ("repeats", first, random.choice(side).format(*habit)),
        ]
    )


def _actions(random: Random, actions: list[list[str]]) -> Pair:
    def said(wordings: dict[bool, list[str]], way: str) -> str:
        return random.choice(wordings[action.isascii()]).format(action.format(way))

    action, ways = random.choice(actions)
    one, other = random.sample(ways.split(","), 2)
    return random.choice(
        [
            *[("both", said(BANS, one), said(BANS, other))] * 3,
            ("both", said(CUSTOMS, one), said(BANS, other)),
            ("both", said(CUSTOMS, one), said(ADDITIONS, other)),
            *[("replaces", said(CUSTOMS, one), said(NEW_CUSTOMS, other))] * 2,
            ("replaces", said(CUSTOMS, one), said(BANS, one)),
            ("replaces", said(BANS, one), said(NEW_CUSTOMS, one)),
        ]
    )


def _names(random: Random, named: list[str]) -> Pair:
    def said(thing: str, end: tuple[str, str]) -> str:
        letters = "".join(random.choices(ascii_lowercase, k=random.randint(1, 3)))
        affix = f"{letters}_" if end[0] == "start" else f"_{letters}"
        return random.choice(AFFIXED).format(thing, *end, affix)

    thing, other = random.sample(named, 2)
    end, opposite = random.sample([("start", "prefix"), ("end", "suffix")], 2)
    return random.choice(
        [
            *[("replaces", said(thing, end), said(thing, end))] * 2,
            ("both", said(thing, end), said(other, end)),
            ("both", said(thing, end), said(random.choice([thing, thing, other]), opposite)),
        ]
    )
