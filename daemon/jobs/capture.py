"""Read the next piece of a transcript into messages, passages and actions."""

from dataclasses import dataclass
from itertools import groupby
from pathlib import Path

from ...tasks.formats import read_transcript
from ..capture.admission import Admission
from ..capture.intake import open_session, take_in
from ..capture.projects import project_of, real_folder
from ..capture.settings import Settings
from ..store import files
from ..store.database import Database


@dataclass(frozen=True)
class Capture:
    database: Database
    settings: Settings
    admission: Admission

    def due(self, limit: int, rank: int) -> list[int]:
        with self.database.read() as db:
            return files.to_capture(db, rank, limit)

    def run(self, id: int) -> None:
        with self.database.read() as db:
            if (file := files.get(db, id)) is None:
                return None
        try:
            chunk = read_transcript(Path(file.path), file.cursor)
        except FileNotFoundError:
            with self.database.write() as db:
                return files.drop(db, [file.path])

        ignore, projects = self.settings.ignore(), {}
        for session in dict.fromkeys(session for session, _ in chunk.events):
            folder = real_folder(session.cwd)
            if ignore.hides(folder, session.id, file.path):
                with self.database.write() as db:
                    return files.set_ignored(db, id, session.id, folder)
            projects[session] = project_of(self.database, folder, session.remote)

        with self.database.write() as db:
            for session, pairs in groupby(chunk.events, key=lambda pair: pair[0]):
                with open_session(db, session, projects[session], file.path) as stored:
                    take_in(self.admission, db, stored, (event for _, event in pairs))
            files.advance(db, id, file, chunk.cursor, chunk.skipped, chunk.more)
