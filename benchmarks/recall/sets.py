"""Each set, written as transcripts into a home, with its questions."""

import json
import re
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

from benchmarks.harness import Home, Transcript
from claude_mem.client.protocol import Json


@dataclass(frozen=True)
class Question:
    text: str
    project: Path
    kind: str = ""
    evidence: frozenset[str] = frozenset()  # message ids
    sessions: frozenset[str] = frozenset()
    keys: tuple[str, ...] = ()
    file: str = ""  # a transcript that holds the answer

    def is_answered_by(self, text: str) -> bool:
        return any(key.lower() in text.lower() for key in self.keys)


def json_lines(file: Path) -> list[Json]:
    return [json.loads(line) for line in file.read_bytes().splitlines() if line.strip()]


def coding(home: Home, data: Path) -> list[Question]:
    labels, root = json_lines(data / "labels/recall.jsonl"), data / "transcripts/claude-code"
    for repository in {label["repo"] for label in labels}:
        cwd = json.dumps(str(home.project(repository))).encode()
        for file in (root / repository).rglob("*.jsonl"):
            if "slim" not in file.parts:
                copy = home.transcripts / file.relative_to(root)
                copy.parent.mkdir(parents=True, exist_ok=True)
                copy.write_bytes(re.sub(rb'"cwd": ?"[^"]*"', b'"cwd":' + cwd, file.read_bytes()))
    return [
        Question(
            label["question"],
            home.project(label["repo"]),
            label["kind"],
            frozenset(one["uuid"] for one in label["evidence"]),
            keys=tuple(label["answer_keys"]),
            file=label["evidence"][0]["file"].partition("/")[2] if label["evidence"] else "",
        )
        for label in labels
    ]


def locomo(home: Home, data: Path) -> list[Question]:
    questions = []
    for number, sample in enumerate(json.loads((data / "locomo/locomo10.json").read_bytes())):
        project, talk, session_of = home.project(f"locomo-{number}"), sample["conversation"], {}
        for name in (key for key in talk if re.fullmatch(r"session_\d+", key)):
            transcript = Transcript(home.transcripts / project.name, project, f"{number}-{name}")
            day = datetime.strptime(talk[f"{name}_date_time"], "%I:%M %p on %d %B, %Y")
            records = []
            for second, turn in enumerate(talk[name], int(day.replace(tzinfo=UTC).timestamp())):
                role = "user" if turn["speaker"] == talk["speaker_a"] else "assistant"
                text = f"{turn['speaker']}: {turn['text']} {turn.get('blip_caption', '')}"
                records.append(transcript.record(role, text, second, f"{number}-{turn['dia_id']}"))
            transcript.path.unlink(missing_ok=True)
            transcript.append(records)
            session_of |= dict.fromkeys(transcript.ids, transcript.session)
        for pair in sample["qa"]:
            named = re.findall(r"D\d+:\d+", " ".join(pair["evidence"]))
            evidence = frozenset(f"{number}-{turn}" for turn in named) & frozenset(session_of)
            if evidence and pair["category"] <= 4:
                sessions = frozenset(session_of[turn] for turn in evidence)
                part = "tuning" if number < 3 else "held out"
                questions.append(Question(pair["question"], project, part, evidence, sessions))
    return questions


def madial(home: Home, data: Path) -> list[Question]:
    """Each event is the one message of a conversation on its date."""
    for line in json_lines(data / "madial/MADial-Bench-zh-memory.jsonl"):
        for id, event in line.items():
            project = home.project(f"madial-{event['user-id']}")
            transcript = Transcript(home.transcripts / project.name, project, f"madial-{id}")
            date = re.match(r"\d{4}-\d\d-\d\d", event["time"])
            when = datetime.fromisoformat(date[0] if date else "2024-01-01").timestamp()
            transcript.path.unlink(missing_ok=True)
            transcript.append([transcript.record("user", event["event"], when, f"event-{id}")])
    return [
        Question(
            "".join(talk["dialogue"][1 : talk["test-turn"][0]]),
            home.project(f"madial-{talk['user-id']}"),
            evidence=frozenset(f"event-{id}" for id in talk["relevant-id"]),
        )
        for talk in json_lines(data / "madial/MADial-Bench-zh-dialogue.jsonl")
    ]
