"""Merging an export into the store. Every record is safe to meet twice."""

from collections import Counter
from collections.abc import Iterator
from itertools import groupby, islice
from pathlib import Path
from typing import TypeVar

from ...client.errors import MemError
from ...client.protocol import Json
from ...tasks.formats import NotAnExport, read_export
from ..capture.admission import Admission
from ..capture.intake import open_session, take_in
from ..capture.projects import UNASSIGNED
from ..erasure.erase import Eraser
from ..store.tombstones import Tombstone
from .format import ForgottenRecord
from .merging import Merge
from .reading import is_our_export, read_records

BATCH = 500  # records to a transaction, so that other work gets its turn

Item = TypeVar("Item")


def import_any(eraser: Eraser, admission: Admission, path: Path) -> Json:
    try:
        return (
            _import_ours(eraser, admission, path)
            if is_our_export(path)
            else _import_claude_ai(eraser, admission, path)
        )
    except NotAnExport as error:
        raise MemError(
            "bad_file",
            f"{path} is not an export that can be imported. Those are: the JSON Lines of "
            "`claude-mem export`, in UTF-8, and a Claude.ai export (its ZIP, or "
            "conversations.json). For transcripts, add their folder to `watch_folders`.",
        ) from error
    except PermissionError as error:
        raise MemError("bad_file", f"Cannot read {path}: {error.strerror}.") from error


def _import_ours(eraser: Eraser, admission: Admission, path: Path) -> Json:
    # This first pass also checks every line, so that a bad file changes nothing.
    theirs = [
        Tombstone(**record.model_dump(exclude={"record"}))
        for record in read_records(path)
        if isinstance(record, ForgottenRecord)
    ]
    with eraser.database.changing:
        known = set(eraser.tombstones.read())
        eraser.tombstones.add([stone for stone in dict.fromkeys(theirs) if stone not in known])
        eraser.finish()
    merge = Merge(admission)
    for batch in _batches(read_records(path)):
        with eraser.database.changing, eraser.database.write() as db:
            for record in batch:
                merge.add(db, record)
    with eraser.database.changing, eraser.database.write(durable=True) as db:
        merge.finish(db)
    return _report(merge.added, merge.note())


def _import_claude_ai(eraser: Eraser, admission: Admission, path: Path) -> Json:
    added: Counter[str] = Counter()
    try:
        for batch in _batches(read_export(path)):
            with eraser.database.changing, eraser.database.write(durable=True) as db:
                for session, pairs in groupby(batch, key=lambda pair: pair[0]):
                    if not admission.settings.ignore().hides(None, session.id):
                        with open_session(db, session, UNASSIGNED) as stored:
                            added["messages"] += take_in(
                                admission, db, stored, (said for _, said in pairs)
                            )
    except NotAnExport:
        raise
    except ValueError as error:
        raise MemError("bad_file", str(error)) from error
    return _report(added, f"They have no project: search them with --scope {UNASSIGNED}.")


def _batches(records: Iterator[Item]) -> Iterator[list[Item]]:
    while batch := list(islice(records, BATCH)):
        yield batch


def _report(added: Counter[str], note: str) -> Json:
    nothing = "All that it holds is here already, or was forgotten here."
    return {
        "messages": added["messages"],
        "memories": added["memories"],
        "note": note if added.total() else nothing,
    }
