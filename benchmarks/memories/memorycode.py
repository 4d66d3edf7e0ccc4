"""MemoryCode: dialogues in which a mentor gives coding rules and later changes some."""

import json
import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

_STYLES = {"UPPERCASE": r"upper ?case", "CamelCase": r"camel ?case", "snake_case": r"snake.?case"}
_TARGETS = {
    "argument": r"argument|parameter",
    "function": r"function(?! argument| parameter)",
    "method": "method",
    "attribute": "attribute",
    "variable": "variable",
    "class": "class",
}
_FEATURES = ("annotation", "try", "assert", "docstring", "comment", "digit")


@dataclass(frozen=True)
class Dialogue:
    name: str
    sessions: list[list[tuple[str, str]]]  # (role, text)
    rules: list[list[str]]  # the variants of each rule, in the order given


def dialogues(data: Path) -> list[Dialogue]:
    return [_dialogue(path) for path in sorted((data / "memorycode").glob("dialogue_*.json"))]


def _dialogue(path: Path) -> Dialogue:
    whole = json.loads(path.read_text("utf-8"))
    roles = {whole["context"]["mentor"]: "user", whole["context"]["mentee"]: "assistant"}
    speaker = re.compile(rf"^\W*({'|'.join(map(re.escape, roles))})\W*?:", re.MULTILINE)
    sessions, rules = [], defaultdict(list)
    for given, session in zip(whole["instructions"], whole["sessions"], strict=True):
        _, *parts = speaker.split(session["text"])
        turns = zip(parts[::2], parts[1::2], strict=True)
        sessions.append([(roles[name], text.strip().strip('"')) for name, text in turns])
        kinds = zip(session["type"], session["topic"], strict=True)
        topics = [topic for kind, topic in kinds if kind.startswith("instruction")]
        for (rule, _), topic in zip(given if topics else [], topics, strict=True):
            rules[rule].append(topic)
    return Dialogue(path.stem, sessions, list(rules.values()))


def states(text: str, rule: str) -> bool:
    """Whether a text has the rule's value, and names what the rule applies to."""
    if quoted := re.search(r"'@?(.+?)'", rule):
        value = rf"(?<!\w){re.escape(quoted[1])}(?!\w)"
    else:
        value = next(_STYLES.get(word, word) for word in (*_STYLES, *_FEATURES) if word in rule)
    unquoted = re.sub(r"'.+?'", "", rule)
    target = next((pattern for word, pattern in _TARGETS.items() if word in unquoted), "")
    return bool(re.search(value, text, re.IGNORECASE) and re.search(target, text, re.IGNORECASE))


def score(dialogue: Dialogue, active: Sequence[str], superseded: Sequence[str]) -> Counter:
    counts = Counter()
    for *earlier, last in dialogue.rules:
        is_current = any(states(text, last) for text in active)
        if outdated := set(earlier) - {last}:
            counts["updated"] += 1
            lingers = any(states(text, rule) for text in active for rule in outdated)
            counts["found"] += is_current and not lingers
        else:
            counts["unchanged"] += 1
            counts["kept"] += is_current
            counts["superseded"] += any(states(text, last) for text in superseded)
    return counts
