"""Where a stored conversation's work stands."""

from dataclasses import replace
from os.path import isabs

from ...tasks.work import shell
from ...tasks.work.handoff import Work, handoff
from ..store import actions, cures, items, sessions, timeline
from ..store.database import Connection
from .block import compose

FIRST_TURNS, LAST_TURNS = 4, 20
FRAME_TOKENS = 60  # with the label
LAST_COMMANDS, MOST_FAILURES, MOST_FILES = 12, 2, 12


def handoff_text(db: Connection, session_id: int, tokens: int) -> str:
    """One fact a line, the most useful first. It is not framed for a model."""
    if (session := sessions.get(db, session_id)) is None:
        return ""
    changed = actions.files(db, session_id, "change")
    work = Work(
        timeline.landmarks(db, session_id, FIRST_TURNS, LAST_TURNS),
        session.branch,
        [path for path in changed if not isabs(path)][:MOST_FILES],  # no scratch files
        actions.times_of_changes(db, session_id),
        _failing(db, session_id),
    )
    return handoff(work, tokens)


def framed(db: Connection, session_id: int, tokens: int) -> str:
    """For a model. It goes by the id of the conversation's last passage."""
    text = handoff_text(db, session_id, tokens - FRAME_TOKENS)
    ending = items.load(db, timeline.last_passage(db, session_id))
    found = [replace(one, type="handoff", status="active", text=text) for one in ending if text]
    return compose(found, tokens)[0]


def _failing(db: Connection, session_id: int) -> list[str]:
    """What a tool printed is left out: it is nobody's word."""
    outcomes = {
        shell.joined([step for step in steps if not shell.only_looks(step)]): (
            one.failed and not cures.was_cured(db, one.id)
        )
        for one in actions.last_commands(db, session_id, LAST_COMMANDS)
        if one.failed is not None and (steps := shell.steps(one.target))
    }
    return [command for command, failed in outcomes.items() if failed and command][-MOST_FAILURES:]
