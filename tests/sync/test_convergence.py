"""Three machines do things at random, with clocks that disagree, a slow sync tool and kills.

CLAUDE_MEM_TEST_SEEDS=10-60 runs those seeds in place of the usual few.
"""

import contextlib
import os
import random
from itertools import count

import pytest

from benchmarks.harness import DAY
from claude_mem.client.errors import MemError
from claude_mem.daemon.sync import repacking, sending
from tests.helpers import memories
from tests.sync.machines import SyncTool, empty
from tests.work.support import Worker

FIRST, LAST = map(int, os.environ.get("CLAUDE_MEM_TEST_SEEDS", "0-2").split("-"))
STEPS = 60
CHOICES = [
    *(f"We use {one} for the database." for one in ("MySQL", "PostgreSQL", "SQLite")),
    *(f"We switched the database to {one}." for one in ("MySQL", "PostgreSQL", "SQLite")),
    *(f"Always indent with {one}." for one in ("tabs", "spaces")),
    "Always run the linter before you commit.",
]


class World:
    def __init__(self, seed, machines):
        self.chance, self.machines = random.Random(seed), machines
        self.tool = SyncTool(self.chance)
        self._words = (f"zq{number}xk" for number in count())
        self.said, self.forgotten, self.transcripts = set(), set(), {one: [] for one in machines}
        self.only_words_were_forgotten = seed % 2 == 0

    def step(self):
        machine = self.chance.choice(self.machines)
        changes = [self.converse, self.go_on, self.fail, self.remember, self.set_key]
        changes += [self.curate, self.curate, self.curate, self.forget, self.rare]
        self.chance.choice(changes)(machine)
        if self.chance.random() < 0.8:
            machine.work()
        if self.chance.random() < 0.6:
            self.tool.download(machine.folder, self.chance.choice([0.3, 0.7, 1, 1]))
            if self.chance.random() < 0.25:
                machine.killed_in(machine.sync, self.chance.randrange(20))
            else:
                machine.exchange(at_once=self.chance.random() < 0.3)
            self.tool.upload(machine.folder)

    def aside(self):
        self.said.add(word := next(self._words))
        return f"The ticket for this one is {word}."

    def converse(self, machine):
        prompt = f"{self.chance.choice(CHOICES)} {self.aside()}"
        reply, days_ago = f"I changed the settings. {self.aside()}", self.chance.choice([0, 0.1])
        transcript = machine.converse(machine.shop, prompt, reply, days_ago=days_ago)
        self.transcripts[machine].append(transcript)

    def go_on(self, machine):
        for transcript in self.transcripts[machine][-1:]:
            with machine.running():
                transcript.say(f"{self.chance.choice(CHOICES)} {self.aside()}")

    def fail(self, machine):
        with machine.running():
            worker = Worker(machine, machine.shop, f"Make the fixtures. {self.aside()}", 0.1)
            worker.fail("python gen.py", "bash: python: command not found").run("python3 gen.py")

    def remember(self, machine):
        machine.ask("remember", text=self.chance.choice(CHOICES), cwd=machine.shop)

    def set_key(self, machine):
        machine.ask("remember", text=next(self._words), key="release", cwd=machine.shop)

    def curate(self, machine):
        op, fields = self.chance.choice(
            [
                ("edit", {"text": f"Releases go out on day {next(self._words)}."}),
                ("edit", {"tags": [self.chance.choice(["ops", "db"])]}),
                ("edit", {"scope": "global"}),
                ("pin", {"pinned": self.chance.random() < 0.7}),
                *((op, {}) for op in ("archive", "restore", "restore", "dismiss", "retire")),
            ]
        )
        listed = machine.ask("list", all=True, status="any", limit=0)["memories"]
        with contextlib.suppress(MemError, IndexError):  # it is refused, or there is none
            machine.ask(op, id=self.chance.choice(listed[:6])["id"], **fields)

    def forget(self, machine):
        known = str(machine.state())
        words = sorted(word for word in self.said if word in known)
        if words and (self.only_words_were_forgotten or self.chance.random() < 0.4):
            self.forgotten.add(word := self.chance.choice(words))
            machine.ask("forget", matching=word, all=True)
        elif not self.only_words_were_forgotten and (listed := memories(machine)):
            one = self.chance.choice(listed)
            if one["session"] and self.chance.random() < 0.3:
                machine.ask("wipe", session=one["session"])
            else:
                machine.ask("forget", ids=[one["id"]])

    def rare(self, machine):
        match self.chance.randrange(4):
            case 0:
                empty(machine.folder)
            case 1:
                machine.ask("unlink")
                self.curate(machine)
                machine.ask("link", folder=machine.folder)
            case 2:
                machine.checkout("shop", remote="store")
                self.converse(machine)
            case 3:
                machine.ask("search", query="the database", cwd=machine.shop, fast=True)

    def come_to_rest(self):
        for _ in range(12):
            was_behind = False
            for machine in self.machines:
                was_behind |= self.tool.download(machine.folder)
                self.tool.upload(machine.sync().folder)
            if not was_behind and not any(self.tool.download(one.folder) for one in self.machines):
                return
        pytest.fail("the machines never stop writing")


def differences(ours, theirs):
    return {
        key: {name: (a.get(name), b.get(name)) for name in a | b if a.get(name) != b.get(name)}
        for key in ours | theirs
        if (a := ours.get(key, {})) != (b := theirs.get(key, {}))
    }


@pytest.mark.parametrize("seed", range(FIRST, LAST + 1))
def test_three_machines_end_in_the_same_state(machine, monkeypatch, seed):
    # So that a short run has changes that span parcels, and parcels that are merged.
    monkeypatch.setattr(sending, "MOST_ENTRIES", random.Random(seed).choice([3, 10, 500]))
    monkeypatch.setattr(repacking, "MANY", 6)
    first, *others = (machine(folder=None, skew=skew).link() for skew in (0, 2 * DAY, -DAY))
    world = World(seed, [first, *others])
    for _ in range(STEPS):
        world.step()
    world.come_to_rest()
    state = first.state()

    world.machines.append(newcomer := machine(folder=None))
    world.tool.download(newcomer.folder)
    newcomer.ask("link", folder=newcomer.folder)
    newcomer.exchange()
    assert not differences(state, newcomer.state()), "the folder does not hold it all"
    for other in others:
        assert not differences(state, other.state())
    for one in world.machines:
        assert not one.notes()
        assert not [word for word in world.forgotten if one.holds(word)]
    if world.only_words_were_forgotten:
        assert {word for word in world.said if word in str(state)} == world.said - world.forgotten
    values = [one for one in state.values() if one.get("key") and one["status"] == "active"]
    assert len(values) == len({one["scope"] for one in values})
