"""Lists the words that most projects use, from the histories that are not set aside.

python -m benchmarks.redaction_words DATA > tasks/redact/common_words.txt
"""

import re
import sys
import textwrap
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from benchmarks.replay.history import History, is_set_aside, names

LEAST_PROJECTS = 4


def texts(history: History) -> Iterator[str]:
    """Prompts, replies, commands and errors."""
    for session in history.sessions:
        for event in session["events"]:
            said = event.get("text") or event.get("input", {}).get("command")
            yield from filter(None, [said, event.get("error") and event.get("output")])


def readable_histories(data: Path) -> Iterator[History]:
    return (History.load(data, name) for name in names(data) if not is_set_aside(name))


def main(data: Path) -> None:
    projects: Counter[str] = Counter()
    for history in readable_histories(data):
        projects.update(set(re.findall(r"\b[a-z]{3,}\b", " ".join(texts(history)).lower())))
    common = sorted(word for word, count in projects.items() if count >= LEAST_PROJECTS)
    print(textwrap.fill(" ".join(common), 100))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
