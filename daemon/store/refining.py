"""The prompts on which a large model has a say."""

from typing import NamedTuple

from .database import LIST, Connection, as_list, column, single
from .messages import VERDICT_OF_LLM, Stored

_WAITING = "refined = 0 AND role = 'user' AND (author = 'person' OR author = 'script' AND :scripts)"


class Waiting(NamedTuple):
    """A conversation, with those of its prompts that wait."""

    uid: str
    scope: int
    client: str
    cwd: str | None
    path: str | None
    is_over: bool
    prompts: list[int]


class Tally(NamedTuple):
    """The prompts that wait, and over how much they are spread."""

    prompts: int
    conversations: int
    projects: int
    days: int


def waiting(
    db: Connection, scripts: bool, quiet_since: float, among: list[int] | None = None
) -> list[Waiting]:
    """Oldest first. Today's local verdict comes before the LLM's.

    Replies and memories are sent along, so none waits while any text has yet to be redacted again.
    """
    index = "NOT INDEXED" if among else "INDEXED BY messages_to_refine"
    chosen = "m.id IN (SELECT value FROM json_each(:among))" if among else "1"
    rows = db.execute(
        "SELECT s.uid, scope, client, cwd, path, ended OR last_time <= :quiet, group_concat(m.id) "
        f"FROM messages m {index} CROSS JOIN sessions s ON s.id = session "
        f"WHERE {chosen} AND {_WAITING} AND extracted = 1 "
        "AND NOT EXISTS (SELECT 1 FROM messages WHERE NOT split) "
        "GROUP BY session ORDER BY min(time), session",
        {"scripts": scripts, "quiet": quiet_since, "among": as_list(among or [])},
    )
    return [Waiting._make([*row, sorted(map(int, ids.split(",")))]) for *row, ids in rows]


def tally(db: Connection, client: str, scripts: bool, since: float) -> Tally:
    rows = db.execute(
        "SELECT count(*), count(DISTINCT session), count(DISTINCT scope), "
        "count(DISTINCT date(time, 'unixepoch', 'localtime')) "
        "FROM messages JOIN sessions s ON s.id = session "
        f"WHERE {_WAITING} AND client = :client AND time >= :since",
        {"client": client, "scripts": scripts, "since": since},
    )
    return Tally(*rows.fetchone())


def last_prompts(db: Connection, scope: int, since: float) -> list[int]:
    """Of each conversation that has gone on lately."""
    query = (
        "SELECT (SELECT id FROM messages WHERE session = s.id AND role = 'user' "
        "AND author = 'person' ORDER BY turn DESC LIMIT 1) AS prompt "
        "FROM sessions s WHERE scope = ? AND last_time >= ? AND prompt ORDER BY last_time DESC"
    )
    return column(db.execute(query, [scope, since]))


def reply_before(db: Connection, prompt: Stored) -> str:
    query = (
        "SELECT text FROM messages WHERE session = ? AND turn = ? AND kind IN ('reply', 'plan') "
        "ORDER BY id DESC LIMIT 1"
    )
    return single(db.execute(query, [prompt.session, prompt.turn - 1])) or ""


def provisional(db: Connection, memories: list[int]) -> set[int]:
    """Those that were found locally, in a prompt that the LLM has not seen."""
    query = (
        "SELECT m.id FROM memories m JOIN messages g ON g.id = m.message "
        f"WHERE m.id IN {LIST} AND origin = 'user' AND refined = 0 AND NOT (pinned OR changed)"
    )
    return set(column(db.execute(query, [as_list(memories)])))


def set_refined(db: Connection, message: int) -> None:
    db.execute("UPDATE messages SET refined = ? WHERE id = ?", [VERDICT_OF_LLM, message])
