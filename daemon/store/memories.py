"""Writing memories, and following the links between them."""

import hashlib
import time
from collections.abc import Iterable, Sequence
from typing import Any

from ...tasks.records import Statement
from . import embeddings, items, meta
from .database import LIST, Connection, as_list, column, single

LITTLE_WEIGHT = 0.7


def add(
    db: Connection,
    uid: str,
    statement: Statement,
    position: items.Position,
    origin: str,
    sources: Sequence[int] = (),
) -> int:
    source = items.Source.SUMMARY if statement.type == "summary" else items.Source.MEMORY
    id = items.add(db, position, source, " ".join([statement.text, *statement.tags]))
    values = {
        "id": id,
        "uid": uid,
        "type": statement.type,
        "origin": origin,
        "message": sources[0] if sources else None,
        "importance": statement.importance,
        "confidence": statement.confidence,
        "last_said": position.time,
        "last_used": position.time,
        "stored": time.time(),
        "wording": wording_of(statement.text),
        "suggested": statement.suggested,
        "activities": as_list(statement.activities),
        "tags": as_list(statement.tags),
        "situation": statement.situation,
        "text": statement.text,
    }
    slots = ", ".join("?" * len(values))
    db.execute(f"INSERT INTO memories ({', '.join(values)}) VALUES ({slots})", [*values.values()])
    add_sources(db, id, sources)
    return id


def update(db: Connection, id: int, **columns: Any) -> None:
    """Set columns, and keep the index in step."""
    for name in columns.keys() & {"tags", "activities"}:
        columns[name] = as_list(columns[name])
    if "text" in columns and columns.get("origin") != "manual":  # it was derived again
        columns["wording"] = wording_of(columns["text"])
    settings = ", ".join(f"{name} = ?" for name in columns)
    db.execute(f"UPDATE memories SET {settings} WHERE id = ?", [*columns.values(), id])
    if columns.keys() & {"text", "tags", "key"}:
        _reindex(db, id)


def add_sources(db: Connection, id: int, messages: Iterable[int]) -> None:
    db.executemany("INSERT OR IGNORE INTO sources VALUES (?, ?)", [(id, one) for one in messages])


def add_quotes(
    db: Connection, id: int, session: int | None, quotes: Iterable[tuple[str, str]]
) -> None:
    """Each quote comes with the uid of its message in the session."""
    db.executemany(
        "INSERT OR IGNORE INTO quotes SELECT ?, id, ? FROM messages WHERE uid = ? AND session = ?",
        [(id, text, uid, session) for uid, text in quotes],
    )


def keep_quotes(db: Connection, id: int, quotes: Iterable[tuple[int, str]]) -> None:
    db.executemany("INSERT OR IGNORE INTO quotes VALUES (?, ?, ?)", [(id, *one) for one in quotes])


def quotes(db: Connection, id: int) -> list[tuple[int, str]]:
    return db.execute("SELECT message, text FROM quotes WHERE memory = ?", [id]).fetchall()


def set_position(db: Connection, id: int, position: items.Position) -> None:
    query = "UPDATE items SET scope = ?, session = ?, turn = ?, time = ? WHERE id = ?"
    db.execute(query, [*position, id])


def move(db: Connection, id: int, scope: int) -> None:
    db.execute("UPDATE items SET scope = ? WHERE id = ?", [scope, id])
    _reindex(db, id)
    meta.start_epoch(db)


def strengthen(db: Connection, id: int, time: float) -> None:
    """It was said again."""
    db.execute(
        "UPDATE memories SET times_said = times_said + 1, last_said = max(last_said, ?2), "
        "last_used = max(last_used, ?2), confidence = confidence + (1 - confidence) / 2, "
        "status = iif(status = 'archived' OR status = 'expired' AND expires < ?2, "
        "'active', status), "
        "expires = iif(expires < ?2, NULL, expires) WHERE id = ?1",
        [id, time],
    )


def supersede(db: Connection, id: int, successor: int) -> None:
    update(db, id, status="superseded", superseded_by=successor, traced=False, retold=False)


def mark_as_stating(db: Connection, ids: Iterable[int], choice: int) -> None:
    db.execute(f"UPDATE items SET states = ? WHERE id IN {LIST}", [choice, as_list(ids)])


def mark_as_corrected(db: Connection, ids: Iterable[int], by: int) -> None:
    db.execute(f"UPDATE items SET corrected_by = ? WHERE id IN {LIST}", [by, as_list(ids)])


def unmark_corrected(db: Connection, ids: Iterable[int], by: int) -> None:
    query = f"UPDATE items SET corrected_by = NULL WHERE corrected_by = ? AND id IN {LIST}"
    db.execute(query, [by, as_list(ids)])


def unmark(db: Connection, id: int) -> None:
    db.execute("UPDATE items SET states = NULL, corrected_by = NULL WHERE id = ?", [id])


def marked_by(db: Connection, id: int) -> list[int]:
    """The passages and summaries that state it, or its wording before an edit."""
    return column(db.execute("SELECT id FROM items WHERE states = ?1 OR corrected_by = ?1", [id]))


def reinstate(db: Connection, id: int) -> None:
    """Its history keeps the link to what had superseded it."""
    unmark(db, id)
    db.execute("UPDATE items SET states = NULL WHERE states = ?", [id])
    db.execute(
        "UPDATE memories SET status = 'active', superseded_by = NULL, "
        "once_superseded_by = ifnull(superseded_by, once_superseded_by) WHERE id = ?",
        [id],
    )


def own_status(db: Connection, id: int) -> Any:
    """Its status and its successor's uid, whatever choice it may state."""
    return db.execute(
        "SELECT status, (SELECT uid FROM memories WHERE id = m.superseded_by) "
        "FROM memories m WHERE id = ?",
        [id],
    ).fetchone()


def source_uids(db: Connection, id: int) -> list[tuple[str, str]]:
    """First the message that it was made from, which need not be the first that was stored."""
    return db.execute(
        "SELECT s.uid, g.uid FROM sources JOIN messages g ON g.id = sources.message "
        "JOIN sessions s ON s.id = g.session JOIN memories m ON m.id = memory "
        "WHERE memory = ? ORDER BY g.id IS NOT m.message, g.id",
        [id],
    ).fetchall()


def outdated_in(db: Connection, messages: Iterable[int]) -> list[int]:
    """The superseded and edited memories that came from these messages, or that they state."""
    passages = "FROM passages JOIN items USING (id) WHERE message IN said"
    query = (
        f"WITH said AS {LIST} SELECT id FROM memories WHERE (status = 'superseded' OR edited) "
        "AND type != 'summary' AND id IN (SELECT memory FROM sources WHERE message IN said "
        f"UNION SELECT states {passages} UNION SELECT corrected_by {passages})"
    )
    return column(db.execute(query, [as_list(messages)]))


def retrace(db: Connection, summary: int) -> None:
    """A new summary may quote a choice from its stretch that was changed before it was made."""
    for id in outdated_in(db, sources_of(db, summary)):
        update(db, id, traced=False)


def note_asked_for(db: Connection, ids: Iterable[int], time: float) -> None:
    query = f"UPDATE memories SET access_count = access_count + 1, last_used = ? WHERE id IN {LIST}"
    db.execute(query, [time, as_list(ids)])


def find(db: Connection, uid: str) -> int | None:
    id: int | None = single(db.execute("SELECT id FROM memories WHERE uid = ?", [uid]))
    return id


def with_key(db: Connection, scope: int, key: str) -> list[int]:
    """Those not superseded, newest first."""
    query = (
        "SELECT id FROM memories CROSS JOIN items USING (id) "
        "WHERE key = ? AND scope = ? AND status != 'superseded' ORDER BY last_said DESC"
    )
    return column(db.execute(query, [key, scope]))


def first_worded(db: Connection, scope: int, text: str) -> list[int]:
    """The memories that were first said in these words."""
    query = "SELECT id FROM memories CROSS JOIN items USING (id) WHERE wording = ? AND scope = ?"
    return column(db.execute(query, [wording_of(text), scope]))


def wording(db: Connection, id: int) -> int:
    """The checksum of its first wording."""
    return int(single(db.execute("SELECT wording FROM memories WHERE id = ?", [id])))


def is_edited(db: Connection, id: int) -> bool:
    return bool(single(db.execute("SELECT edited FROM memories WHERE id = ?", [id])))


def is_retold(db: Connection, id: int) -> bool:
    return bool(single(db.execute("SELECT retold FROM memories WHERE id = ?", [id])))


def former_text(db: Connection, id: int) -> str | None:
    text: str | None = single(db.execute("SELECT former_text FROM memories WHERE id = ?", [id]))
    return text


def derived_from(db: Connection, messages: Iterable[int]) -> list[int]:
    query = f"SELECT DISTINCT memory FROM sources WHERE message IN {LIST} ORDER BY memory"
    return column(db.execute(query, [as_list(messages)]))


def sources_of(db: Connection, id: int) -> list[int]:
    return column(db.execute("SELECT message FROM sources WHERE memory = ? ORDER BY 1", [id]))


def drop_source(db: Connection, id: int, message: int) -> None:
    """Another message that said it becomes its source, if there is one."""
    for table in ("sources", "quotes"):
        db.execute(f"DELETE FROM {table} WHERE memory = ? AND message = ?", [id, message])
    db.execute(
        "UPDATE memories SET times_said = max(1, times_said - 1), "
        "message = (SELECT min(message) FROM sources WHERE memory = ?1) WHERE id = ?1",
        [id],
    )
    db.execute(
        "UPDATE items SET (session, turn, time) = (SELECT session, turn, time FROM messages "
        "WHERE id = m.message) FROM memories m WHERE m.id = ?1 AND items.id = ?1 AND m.message",
        [id],
    )


def predecessors(db: Connection, id: int) -> list[int]:
    return column(db.execute("SELECT id FROM memories WHERE superseded_by = ?", [id]))


def chain(db: Connection, id: int) -> list[int]:
    """A memory with all that it replaced and all that replaced it, oldest first."""
    query = """
        WITH RECURSIVE linked (id, successor, former) AS (
            SELECT id, superseded_by, once_superseded_by FROM memories WHERE id = ?
            UNION SELECT m.id, m.superseded_by, m.once_superseded_by FROM memories m, linked
            WHERE m.id = linked.successor OR m.id = linked.former
                OR m.superseded_by = linked.id OR m.once_superseded_by = linked.id)
        SELECT id FROM linked JOIN items USING (id) ORDER BY time, id
    """
    return column(db.execute(query, [id]))


def to_compare(db: Connection, limit: int) -> list[int]:
    return column(db.execute("SELECT id FROM memories WHERE NOT compared LIMIT ?", [limit]))


def to_trace(db: Connection, limit: int) -> list[int]:
    return column(db.execute("SELECT id FROM memories WHERE NOT traced LIMIT ?", [limit]))


def past_expiry(db: Connection, now: float, limit: int) -> list[int]:
    query = "SELECT id FROM memories WHERE status = 'active' AND expires <= ? LIMIT ?"
    return column(db.execute(query, [now, limit]))


def expire(db: Connection, id: int, now: float) -> None:
    query = (
        "UPDATE memories SET status = 'expired' WHERE id = ? AND status = 'active' AND expires <= ?"
    )
    db.execute(query, [id, now])


def archive_unused(db: Connection, since: float) -> None:
    db.execute(
        "UPDATE memories SET status = 'archived' WHERE status = 'active' AND NOT pinned "
        "AND type != 'decision' AND key IS NULL AND max(last_used, stored) < ? "
        "AND importance + 0.1 * (times_said - 1) < ?",
        [since, LITTLE_WEIGHT],
    )


def _reindex(db: Connection, id: int) -> None:
    query = (
        "SELECT text, key, (SELECT group_concat(value, ' ') FROM json_each(tags)) "
        "FROM memories WHERE id = ?"
    )
    items.reindex(db, id, " ".join(filter(None, db.execute(query, [id]).fetchone())))
    embeddings.drop_vectors(db, [id])


def wording_of(text: str) -> int:
    return int.from_bytes(hashlib.sha256(text.lower().rstrip(".。!！").encode()).digest()[:7])
