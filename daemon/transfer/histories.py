"""Importing another program's conversations: a web app's export, SpecStory's or Aider's."""

from itertools import groupby, islice
from pathlib import Path

from ...client.errors import MemError
from ...client.protocol import Json
from ...tasks.formats import NotAnExport, read_export
from ...tasks.records import PASTED, Message, Session, TakenBack
from ..capture.admission import Admission
from ..capture.intake import open_session, take_in
from ..capture.projects import UNASSIGNED, project_of, real_folder
from ..store.database import Database

BATCH = 500  # messages to a transaction, so that other work gets its turn
NO_PROJECT = f"They have no project: search them with --scope {UNASSIGNED}."
NOT_OWN = "They may be a teammate's, so they make no memories. If they are yours, add --mine."
IGNORED = "A .claude-memignore file kept some out; see `claude-mem ignored`."
NOTHING_NEW = "All that it holds is here already, or was forgotten here."


def import_history(database: Database, admission: Admission, path: Path, mine: bool) -> Json:
    added, notes = 0, set[str]()
    try:
        events = read_export(path, own=mine)
        while batch := list(islice(events, BATCH)):
            with database.changing:
                added += _store(database, admission, batch, notes)
    except NotAnExport:
        raise
    except ValueError as error:
        raise MemError("bad_file", str(error)) from error
    if not added and IGNORED not in notes:
        notes = {NOTHING_NEW + " It now counts as your own words." * mine}
    return {"messages": added, "memories": 0, "note": " ".join(sorted(notes))}


def _store(
    database: Database,
    admission: Admission,
    batch: list[tuple[Session, Message | TakenBack]],
    notes: set[str],
) -> int:
    ignore, projects, added = admission.settings.ignore(), {}, 0
    for session in dict.fromkeys(session for session, _ in batch):
        if ignore.hides(folder := real_folder(session.cwd), session.id):
            notes.add(IGNORED)
        else:
            projects[session] = project_of(database, folder)
    with database.write(durable=True) as db:
        for session, pairs in groupby(batch, key=lambda pair: pair[0]):
            if project := projects.get(session):
                events = [event for _, event in pairs]
                with open_session(db, session, project) as stored:
                    added += take_in(admission, db, stored, events)
                if project == UNASSIGNED:
                    notes.add(NO_PROJECT)
                if any(map(_is_foreign, events)):
                    notes.add(NOT_OWN)
    return added


def _is_foreign(event: Message | TakenBack) -> bool:
    return isinstance(event, Message) and event.author == "other" and not event.id.endswith(PASTED)
