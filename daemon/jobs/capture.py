"""Read the next piece of a transcript into messages and passages."""

from itertools import groupby
from pathlib import Path

from ...tasks.formats import read_transcript
from ..capture.intake import open_session, take_in
from ..capture.projects import project_of, real_folder
from ..server.state import State
from ..store import files


def due(state: State, limit: int, place: int) -> list[int]:
    with state.database.read() as db:
        return files.to_capture(db, place, limit)


def run(state: State, id: int) -> None:
    with state.database.read() as db:
        if (file := files.get(db, id)) is None:
            return None
    try:
        chunk = read_transcript(Path(file.path), file.cursor)
    except FileNotFoundError:
        with state.database.write() as db:
            return files.drop(db, [file.path])

    ignore, projects = state.ignore(), {}
    for session in dict.fromkeys(session for session, _ in chunk.events):
        folder = real_folder(session.cwd)
        if ignore.hides(folder, session.id, file.path):
            with state.database.write() as db:
                return files.set_ignored(db, id, session.id, folder)
        projects[session] = project_of(state, folder, session.remote)

    with state.database.write() as db:
        for session, pairs in groupby(chunk.events, key=lambda pair: pair[0]):
            with open_session(db, session, projects[session], file.path) as stored:
                take_in(state, db, stored, (event for _, event in pairs))
        files.advance(db, id, file, chunk.cursor, chunk.skipped, chunk.more)
