"""What recall asks of whole conversations, and of the standing memories."""

from collections.abc import Iterable
from typing import NamedTuple

from .database import LIST, Connection, as_list, column, single
from .items import Scopes, in_scopes

_IS_RULE = "(type = 'preference' OR activities != '[]' AND type != 'fact')"
HEADLESS = (  # a script gave the first prompt of the session that is filled in
    "(SELECT author FROM messages WHERE session = {} AND role = 'user' ORDER BY turn LIMIT 1) "
    "IS 'script'"
)


class Past(NamedTuple):
    id: int
    branch: str | None
    last_turn: int
    last_time: float


def latest_sessions(db: Connection, scopes: Scopes, limit: int) -> list[Past]:
    query = (
        f"SELECT id, branch, last_turn, last_time FROM sessions WHERE {in_scopes(scopes)} "
        "ORDER BY last_time DESC LIMIT ?"
    )
    return [Past(*row) for row in db.execute(query, [limit])]


def has_work(db: Connection, session: int) -> bool:
    """It used tools, or went on for some turns and came to an outcome."""
    query = """
        SELECT EXISTS (SELECT 1 FROM actions WHERE session = ?1)
            OR EXISTS (SELECT 1 FROM items WHERE session = ?1 AND turn >= 3 AND source = 3)
    """
    return bool(single(db.execute(query, [session])))


def is_headless(db: Connection, session: int) -> bool:
    return bool(single(db.execute(f"SELECT {HEADLESS.format('?')}", [session])))


def counts(db: Connection, session: int, since: float) -> tuple[int, int]:
    """The prompts of a conversation, and the assistant's messages that it still sees."""
    prompts, replies = db.execute(
        "SELECT total(role = 'user'), total(role = 'assistant' AND time >= ?) "
        "FROM messages WHERE session = ?",
        [since, session],
    ).fetchone()
    return int(prompts), int(replies)


def files_in_play(db: Connection, session: int, limit: int) -> list[str]:
    query = "SELECT target FROM actions WHERE session = ? AND kind != 'command' ORDER BY id DESC"
    return column(db.execute(f"{query} LIMIT ?", [session, limit]))


def changed_files(db: Connection, sessions: Iterable[int]) -> list[tuple[int, str]]:
    query = (
        f"SELECT DISTINCT session, target FROM actions WHERE session IN {LIST} AND kind = 'change'"
    )
    return db.execute(query, [as_list(sessions)]).fetchall()


def standing(db: Connection, scopes: Scopes, limit: int, only_rules: bool = False) -> list[int]:
    """Active memories that extraction is sure of, pins first, then rules, each by weight."""
    query = f"""
        SELECT id FROM items INDEXED BY items_that_are_memories JOIN memories USING (id)
        WHERE source >= 2 AND {in_scopes(scopes)} AND status = 'active' AND NOT suggested
            AND (pinned OR type != 'summary' AND origin != 'work') AND (NOT ? OR {_IS_RULE})
        ORDER BY pinned DESC, iif(pinned, changed, 0) DESC, {_IS_RULE} DESC,
            min(times_said, 4) + 2 * confidence - dismissals DESC, last_said DESC LIMIT ?
    """
    return column(db.execute(query, [only_rules, limit]))


def rules_for(db: Connection, scopes: Scopes, activities: Iterable[str], limit: int) -> list[int]:
    query = f"""
        SELECT id FROM items INDEXED BY items_that_are_memories JOIN memories USING (id)
        WHERE source >= 2 AND {in_scopes(scopes)} AND status = 'active' AND NOT suggested
            AND EXISTS (SELECT 1 FROM json_each(activities) WHERE value IN {LIST})
        ORDER BY times_said DESC, confidence DESC LIMIT ?
    """
    return column(db.execute(query, [as_list(activities), limit]))
