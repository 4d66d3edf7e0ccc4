"""Read the next piece of a transcript into messages, passages and actions."""

from dataclasses import dataclass, replace
from itertools import groupby
from pathlib import Path

from ...tasks.admit import admit, sanitize
from ...tasks.ahead import Admitted
from ...tasks.formats import read_transcript, with_branch
from ...tasks.formats.aider import FILE_NAME as AIDER_HISTORY
from ...tasks.queue import Blocked
from ...tasks.records import Chunk, Event, Message, Session, TakenBack
from ..capture import corrections
from ..capture.admission import Admission
from ..capture.ahead import FILES_AHEAD, WORTH_A_PROCESS, Ahead, Step
from ..capture.ignore import Ignore
from ..capture.intake import open_session, take_back, take_in
from ..capture.projects import folder_after, project_of, real_folder
from ..capture.settings import Settings
from ..store import erasing, files, scopes, sessions, visits
from ..store.database import Connection, Database

CONFIG_WAIT_SECONDS = 20


@dataclass(frozen=True)
class _Run:
    """Events that follow each other in one conversation and folder."""

    session: Session  # its `cwd` is that folder
    events: list[Event]
    project: str | None  # None if it is ignored
    wrong_parts: list[sessions.Stored]  # of the conversation, which should not hold these events
    former_parts: list[sessions.Stored]  # from when the folder held another project


@dataclass(frozen=True)
class Capture:
    database: Database
    settings: Settings
    admission: Admission
    ahead: Ahead

    def due(self, limit: int, rank: int) -> list[int]:
        with self.database.read() as db:
            return files.to_capture(db, rank, limit)

    def run(self, id: int) -> None:
        self.settings.reload()
        if self.settings.error:  # it may have been meant to keep something out
            raise Blocked("the config has to be mended first", CONFIG_WAIT_SECONDS)
        with self.database.read() as db:
            if (file := files.get(db, id)) is None:
                return None
        ignore = self.settings.ignore()
        if ignore.lets_in_again(file.ignored, file.path):
            file = file._replace(cursor=None, ignored=[])
        try:
            chunk, admitted = self._read(id, file)
        except FileNotFoundError:
            with self.database.write() as db:
                return files.drop(db, [file.path])

        # Anybody may have written a file in a repository, so it must not pass for a client's own.
        in_repository = Path(file.path).name == AIDER_HISTORY
        said = [pair for pair in chunk.events if not in_repository or pair[0].client == "aider"]
        runs, ignored = self._runs(said, ignore, file.path), dict.fromkeys(file.ignored)
        admission = replace(self.admission, admitted=admitted)
        chunk = replace(chunk, cursor=with_branch(chunk.cursor, self._admit))
        with self.database.write() as db:
            for run in runs:
                if run.project is None:
                    ignored[run.session.id, run.session.cwd] = None
                    _keep_out(db, run)
                else:
                    was_ignored = any(session == run.session.id for session, _ in ignored)
                    events = [one for one in run.events if not (was_ignored and _retells(one))]
                    _store(admission, db, replace(run, events=events), run.project, file.path)
                _note_visit(db, run)
            files.advance(db, id, file._replace(ignored=list(ignored)), chunk)
            if self.admission.tombstones.count and runs:
                erasing.clear_cursors(db, id)

    def _admit(self, text: str) -> str | None:
        return admit(text, self.settings.config.forbidden_keywords)

    def _read(self, id: int, file: files.File) -> tuple[Chunk, Admitted]:
        with self.database.read() as db:
            line = [
                one for one in files.to_capture(db, files.BACKLOG, WORTH_A_PROCESS) if one != id
            ]
            line = line[:FILES_AHEAD] if self.ahead.is_wanted(len(line) + 1) else []
            following = [one for other in line if (one := files.get(db, other))]
        forbidden = tuple(self.settings.config.forbidden_keywords)
        step, *steps = (
            Step(one.signature, one.path, one.cursor, forbidden) for one in (file, *following)
        )
        return self.ahead.take(step, steps) or (read_transcript(Path(file.path), file.cursor), {})

    def _runs(self, events: list[tuple[Session, Event]], ignore: Ignore, path: str) -> list[_Run]:
        runs: list[_Run] = []
        last: dict[str, str | None] = {}
        for session, pairs in groupby(events, key=lambda pair: pair[0]):
            uid, began = sanitize(session.id), real_folder(session.cwd)
            typed = real_folder(session.prompt_cwd)
            with self.database.read() as db:
                parts, before = sessions.parts(db, uid), last.get(uid) or visits.last_of(db, uid)
                folder = last[uid] = folder_after(db, [began, before], typed) if typed else began
            # A rule may name the folder as it was given, by way of a link.
            spellings = (folder, typed or folder, session.prompt_cwd or session.cwd)
            hidden = [one for one in spellings if ignore.hides(one, uid, path)]
            cwd, said = hidden[0] if hidden else folder, [event for _, event in pairs]
            branch = self._admit(session.branch or "")
            placed = replace(session, id=uid, cwd=cwd and sanitize(cwd), branch=branch)
            if hidden:
                # What was captured before its folder was ignored is hidden, and not erased.
                wrong = [part for part in parts if not ignore.hides(part.cwd, uid, path)]
                runs.append(_Run(placed, said, None, wrong, []))
            else:
                remote = session.remote if folder == began else None
                project = project_of(self.database, folder, remote)
                runs.append(_Run(placed, said, project, *self._other_parts(parts, folder, project)))
        return runs

    def _other_parts(
        self, parts: list[sessions.Stored], folder: str | None, project: str
    ) -> tuple[list[sessions.Stored], list[sessions.Stored]]:
        """The parts in other projects: those of other places, and those of this same one."""
        with self.database.read() as db:
            others = [part for part in parts if scopes.name_of(db, part.scope) != project]
        former = [
            part
            for part in others
            if folder in (None, part.cwd) or project_of(self.database, part.cwd) == project
        ]
        return [part for part in others if part not in former], former


def _store(admission: Admission, db: Connection, run: _Run, project: str, path: str) -> None:
    events = run.events
    for part in run.former_parts:
        held = {one.message.id for one in corrections.stored_in(db, [part], events)}
        take_in(admission, db, part, [one for one in events if _is_among(one, held)])
        events = [one for one in events if not _is_among(one, held)]
    with open_session(db, run.session, project, path) as stored:
        corrections.move(db, corrections.stored_in(db, run.wrong_parts, events), stored)
        take_in(admission, db, stored, events)


def _keep_out(db: Connection, run: _Run) -> None:
    corrections.remove(db, corrections.stored_in(db, run.wrong_parts, run.events))
    for event in run.events:
        if isinstance(event, TakenBack):  # a rewind can reach back to before the move
            take_back(db, run.session.id, event.ids)


def _note_visit(db: Connection, run: _Run) -> None:
    if run.session.cwd and (time := max(getattr(event, "time", 0) for event in run.events)):
        visits.note(db, run.session.id, run.session.cwd, time)


def _retells(event: Event) -> bool:
    """It covers the whole conversation, wherever that was."""
    return isinstance(event, Message) and event.kind in ("recap", "title")


def _is_among(event: Event, uids: set[str]) -> bool:
    return isinstance(event, Message) and sanitize(event.id) in uids
