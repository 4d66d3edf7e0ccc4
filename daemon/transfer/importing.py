"""Merging an export into the store. Every record is safe to meet twice."""

from collections import Counter
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import TypeVar

from ...client.errors import MemError
from ...client.protocol import Json
from ...tasks.formats import NotAnExport
from ..capture.admission import Admission
from ..erasure.erase import Eraser
from .histories import NOTHING_NEW, import_history
from .merging import Merge
from .reading import read_header, read_records
from .survey import Survey, survey

BATCH = 500  # records to a transaction, so that other work gets its turn

Item = TypeVar("Item")


def import_any(eraser: Eraser, admission: Admission, path: Path, mine: bool, partial: bool) -> Json:
    try:
        if not (path.is_file() and (header := read_header(path))):
            return import_history(eraser.database, admission, path, mine)
        if (found := survey(path, header)).missing and not partial:
            raise MemError(
                "bad_file",
                f"{path} is not whole: {'; '.join(found.missing)}. Nothing was imported. Export "
                "it again, or add --partial to import what is there.",
            )
        return _import_ours(eraser, admission, path, found)
    except NotAnExport as error:
        raise MemError(
            "bad_file",
            f"{path} is not an export that can be imported. Those are: the JSON Lines of "
            "`claude-mem export`, in UTF-8; an export of Claude.ai or ChatGPT (its ZIP, manifest, "
            "folder or conversations.json); the JSON of `opencode export`; and the history of "
            "SpecStory or Aider. For transcripts, add their folder to `watch_folders`.",
        ) from error
    except PermissionError as error:
        raise MemError("bad_file", f"Cannot read {path}: {error.strerror}.") from error


def _import_ours(eraser: Eraser, admission: Admission, path: Path, found: Survey) -> Json:
    with eraser.database.changing:
        eraser.tombstones.add(found.tombstones)
        eraser.finish()
    merge = Merge(admission, found)
    for batch in _batches(read_records(path)):
        with eraser.database.changing, eraser.database.write() as db:
            for record in batch:
                merge.add(db, record)
    with eraser.database.changing, eraser.database.write(durable=True) as db:
        merge.finish(db)
    return _report(merge.added, merge.note())


def _batches(records: Iterator[Item]) -> Iterator[list[Item]]:
    while batch := list(islice(records, BATCH)):
        yield batch


def _report(added: Counter[str], note: str) -> Json:
    return {
        "messages": added["messages"],
        "memories": added["memories"],
        "note": note if added.total() else NOTHING_NEW,
    }
