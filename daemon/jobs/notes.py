"""Keep a memory for each of the notes that Claude Code writes in a project's `memory/`."""

import os
import re
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import NamedTuple

from ...tasks.admit import admit
from ...tasks.notes import read_note
from ...tasks.records import Statement
from ..capture.admission import Admission
from ..capture.repositories import find_repository
from ..capture.settings import Settings
from ..capture.signatures import signature_of
from ..memories.notes import follow_note
from ..memories.saving import Compared, Comparer, described, uid_for
from ..store import files, items, memories, notes, sessions
from ..store.database import Connection, Database

INDEX = "MEMORY.md"
LONGEST_NOTE = 100_000  # characters


class Change(NamedTuple):
    path: str
    signature: str | None  # None once the file has gone
    session: int | None  # the latest of its project, by which ignore rules reach its memory


@dataclass(frozen=True)
class ReadNotes:
    database: Database
    settings: Settings
    admission: Admission
    compare: Comparer
    folders: Callable[[], list[str]]

    def due(self, limit: int) -> list[int]:
        return [0] if self.compare.models.classifier and self._changes() else []

    def run(self, _: int) -> None:
        for change in self._changes():
            uid = uid_for("note", repr(change.path))
            with self.database.changing:
                compared = self._compared(change, uid) if change.signature else None
                with self.database.write() as db:
                    follow_note(db, uid, compared)
                    if change.signature:
                        notes.set_read(db, change.path, change.signature)
                    else:
                        notes.drop(db, change.path)

    def _changes(self) -> list[Change]:
        """A note waits until a conversation shows which project it is about."""
        present = {
            str(file): str(signature)
            for root in self.folders()
            for file in Path(root).glob("*/memory/*.md")
            if file.name != INDEX and os.path.isfile(file) and (signature := signature_of(file))
        }
        with self.database.read() as db:
            known = notes.signatures(db)
            changed = sorted(path for path, one in present.items() if one != known.get(path))
            owners = self._owners(db) if changed else {}
        return [Change(path, None, None) for path in known.keys() - present.keys()] + [
            Change(path, present[path], owner)
            for path in changed
            if (owner := owners.get(Path(path).parents[1]))
        ]

    def _owners(self, db: Connection) -> dict[Path, int]:
        """For each folder of transcripts that serves one project alone, its last conversation."""
        ignore = self.settings.ignore()
        latest = {(Path(path).parent, cwd): id for id, path, cwd in notes.places(db)}
        hidden = {
            (Path(path).parent, cwd): 0
            for path, kept_out in files.ignored(db)
            for _, cwd in kept_out
            if cwd and ignore.hides(cwd)
        }
        named, beside = defaultdict(list), defaultdict(list)
        for (folder, cwd), id in (latest | hidden).items():
            session = None if ignore.hides(cwd) else sessions.get(db, id)
            beside[folder].append(session)
            # Worktrees share their repository's notes. Two paths may give the same name.
            for path in {cwd, _main_checkout(cwd)}:
                named[folder.with_name(re.sub("[^A-Za-z0-9]", "-", path))].append(session)
        return {
            folder: last.id
            for folder, found in (beside | named).items()
            if (last := found[-1]) and all(one and one.scope == last.scope for one in found)
        }

    def _compared(self, change: Change, uid: str) -> Compared | None:
        with self.database.read() as db:
            session, earlier = sessions.get(db, change.session or 0), memories.find(db, uid)
            if session is None or self.admission.tombstones.covers_memory(uid):
                return None
            try:
                with open(change.path, encoding="utf-8-sig", errors="replace") as file:
                    content, written = file.read(LONGEST_NOTE), os.stat(file.fileno()).st_mtime
            except OSError:
                return None
            position = items.Position(session.scope, session.id, session.last_turn, written)
            statement = self._admitted(db, content, position)
        classifier = self.compare.models.classifier
        if statement is None or classifier is None:
            return None
        reading = described(statement, classifier)
        statement = reading if statement.type == "fact" else replace(reading, type=statement.type)
        return self.compare(statement, position, "notes", earlier)

    def _admitted(self, db: Connection, content: str, at: items.Position) -> Statement | None:
        """A note that holds something forgotten is left out whole, however late it was written."""
        clean = admit(content, self.settings.config.forbidden_keywords) or ""
        statement, long_ago = read_note(clean), at._replace(time=0)
        if statement is None or self.admission.of(db, clean, long_ago) != clean:
            return None
        text = self.admission.of(db, statement.text, long_ago)
        return replace(statement, text=text) if text else None


@cache  # a note with no owner asks again whenever the daemon rests
def _main_checkout(cwd: str) -> str:
    repository = find_repository(cwd)
    return repository.main if repository else cwd
