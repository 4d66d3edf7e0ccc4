"""What an assistant saves on its own has less weight than what a person says."""

import contextlib
import time

import pytest

from claude_mem.daemon.memories.deriving import withdraw
from claude_mem.daemon.memories.saving import Compared, save
from claude_mem.daemon.store import items, memories, messages, scopes, sessions
from claude_mem.daemon.store.backups import Backups
from claude_mem.tasks.records import Message, Session, Statement, Verdict

NOTHING = Verdict()


@pytest.fixture
def db(tmp_path):
    with contextlib.closing(Backups(tmp_path).open_database()) as database, database.write() as db:
        yield db


def prompt(db, text):
    session = sessions.ensure(db, Session("talk", "api", None), scopes.GLOBAL)
    return messages.add(db, session, Message(text, "user", text, time.time()))


def saved(db, text, origin, verdict=NOTHING, message=None):
    position = items.Position(scopes.GLOBAL, None, 0, time.time())
    compared = Compared(Statement(text, "fact"), position, origin, verdict, None)
    return save(db, compared, f"{origin} {text}", message)


@pytest.mark.parametrize(("origin", "status"), [("mcp", "active"), ("user", "superseded")])
def test_repeating_one_memory_gives_it_no_power_over_a_hand_saved_one(db, origin, status):
    by_hand, extracted = saved(db, "Tabs.", "manual"), saved(db, "Spaces.", "user")
    saved(db, "Use spaces.", origin, Verdict(extracted, (by_hand,)), prompt(db, "Indent it"))
    assert items.get_memory(db, by_hand).status == status


def test_saving_what_it_was_given_neither_strengthens_nor_revives(db):
    memories.update(db, id := saved(db, "Spaces.", "user"), status="archived")
    before = items.get_memory(db, id)
    assert saved(db, "Use spaces.", "mcp", Verdict(repeats=id)) == id
    assert items.get_memory(db, id) == before


def test_a_restored_memory_outlasts_the_prompt_that_it_came_from(db):
    said = prompt(db, "Spaces, and no semicolons.")
    restored, plain = (saved(db, text, "user", message=said) for text in ("Spaces.", "No ;"))
    memories.update(db, restored, changed=time.time())
    withdraw(db, said)
    assert [one.id for one in items.load(db, [restored, plain])] == [restored]
