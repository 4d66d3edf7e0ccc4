"""How often a failure that came back finds its cure, and how often other failures get nothing.

    python -m benchmarks.cures FOLDER NAME…

Scores the named histories of a folder in seconds, with the product's code for finding and matching
cures but no daemon. The brief is taken to hold the three most recurrent cures.
"""

import json
import lzma
import sys
from collections import Counter, defaultdict
from pathlib import Path

from claude_mem.tasks.work import cures, matching, shell
from claude_mem.tasks.work.failures import excerpt
from claude_mem.tasks.work.ways import Run

IN_BRIEF = 3
EDITING_TOOLS = ("Edit", "MultiEdit", "Write", "apply_patch")
NEVER_RAN = ("tool use was rejected", "Cancelled: parallel tool call", "Sibling tool call errored")


class Project:
    """What the daemon would know of a project's cures."""

    def __init__(self):
        self.cases = {}
        self.sessions = defaultdict(set)
        self.failed = set()

    def text(self, id):
        return next((case for case in self.cases[id] if case.remark), self.cases[id][0]).text

    def brief(self):
        recurring = [id for id in self.offered() if len(self.sessions[id]) >= matching.RECURRING]
        recurring = [id for id in recurring if self.cases[id][0].way]
        return sorted(recurring, key=lambda id: -len(self.sessions[id]))[:IN_BRIEF]

    def offered(self):
        return {id: cases for id, cases in self.cases.items() if id not in self.failed}

    def learn(self, session, work):
        for at, failure in enumerate(work):
            if not (isinstance(failure, Run) and failure.failed):
                continue
            after = work[at + 1 : at + 1 + cures.AFTERMATH]
            found = matching.cures_for(self.cases, failure.command, failure.error)
            for id, _ in found[: matching.MOST_TOLD]:
                self.sessions[id].add(session)
                if cures.has_failed(self.cases[id][0], failure, after):
                    self.failed.add(id)
            if cure := cures.find_cure(failure, after):
                id = matching.same_as(self.cases, cure) or len(self.cases) + 1
                self.cases.setdefault(id, []).append(cure)
                self.sessions[id].add(session)
                self.failed.discard(id)


def work_of(events):
    for at, event in enumerate(events):
        if event["kind"] == "assistant":
            yield cures.Remark(at, event["text"])
        elif command := event.get("input", {}).get("command"):
            output = event.get("output", "") if event["error"] else ""
            failed = None if any(sign in output for sign in NEVER_RAN) else bool(event["error"])
            yield Run(at, shell.abridged(command), failed, excerpt(output))
        elif event.get("name") in EDITING_TOOLS:
            yield cures.Change()


def score(folder, name):
    labels = defaultdict(dict)
    for label in map(json.loads, (folder / "labels" / f"{name}.jsonl").read_text().splitlines()):
        labels[label["id"]] |= label
    project, counts = Project(), Counter()
    with lzma.open(folder / f"{name}.jsonl.xz", "rt") as lines:
        sessions = [json.loads(line)["events"] for line in lines]
    for session, events in enumerate(sessions):
        work, told = list(work_of(events)), set(project.brief())
        for run in (one for one in work if isinstance(one, Run) and events[one.id]["error"]):
            found = matching.cures_for(project.offered(), run.command, run.error)
            new = {id for id, _ in found[: matching.MOST_TOLD]} - told
            told |= new
            label = labels[events[run.id]["id"][-8:]]
            if keys := label.get("again", {}).get("keys"):
                text = " ".join(map(project.text, told)).lower()
                counts.update(again=1, cured=any(key.lower() in text for key in keys))
            elif "again" not in label and not label.get("unsure"):
                counts.update(other=1, quiet=not new)
        project.learn(session, work)
    return counts


def main(folder, *names):
    total = Counter()
    for name in names:
        total.update(score(Path(folder), name))
    print(f"Cured {total['cured'] / max(total['again'], 1):.2f} of {total['again']}")
    print(f"Quiet {total['quiet'] / max(total['other'], 1):.2f} of {total['other']}")


if __name__ == "__main__":
    main(*sys.argv[1:])
