"""Examine a failed command: find the way round it, and see how the known cures fared."""

from dataclasses import dataclass

from ...tasks.work import matching
from ...tasks.work.cures import AFTERMATH, Change, Happening, Remark, find_cure, has_failed
from ...tasks.work.ways import Run
from ..capture.admission import Admission
from ..memories.cures import save_cure, settle
from ..memories.saving import uid_for
from ..store import actions, cures, memories, messages, sessions, timeline
from ..store.database import Connection, Database
from ..store.items import Position


@dataclass(frozen=True)
class FindCure:
    database: Database
    admission: Admission

    def due(self, limit: int) -> list[int]:
        with self.database.read() as db:
            return actions.to_examine(db, limit)

    def run(self, id: int) -> None:
        with self.database.write() as db:
            action = actions.get(db, id)
            if action and (session := sessions.get(db, action.session)):
                self._examine(db, action, session.scope)
                actions.set_examined(db, id)

    def _examine(self, db: Connection, action: actions.Row, scope: int) -> None:
        failure, after, uid = _run(action), _aftermath(db, action), uid_for("cure", action.uid)
        touched = [*cures.drop_cases(db, action.id), memories.find(db, uid) or 0]
        known = cures.cases(db, (scope,), only_active=False)
        for id, _ in matching.cures_for(known, failure.command, failure.error)[
            : matching.MOST_TOLD
        ]:
            failed = has_failed(known[id][0], failure, after)
            cures.add_case(db, id, action.id, False if failed else None)
            touched += [id] * (failed or not known[id][0].way)
        cure = find_cure(failure, after)
        if cure and not self.admission.tombstones.covers_memory(uid):
            remark = messages.get(db, cure.remark.id) if cure.remark else None
            position = Position(scope, action.session, remark.turn if remark else 0, action.time)
            if text := self.admission.of(db, cure.text, position):
                id = save_cure(db, cure, text, uid, position, matching.same_as(known, cure))
                cures.add_case(db, id, action.id, True, cure)
                touched.append(id)
        settle(db, touched, action.time)


def _aftermath(db: Connection, failure: actions.Row) -> list[Happening]:
    done = actions.following(db, failure, AFTERMATH)
    end = done[-1].time if done else failure.time
    said = timeline.replies_between(db, failure.session, failure.time, end, AFTERMATH)
    timed: list[tuple[tuple[float, int, int], Happening]] = [
        *(((time, id, 0), Remark(id, text)) for id, time, text in said),
        *(
            ((one.time, one.follows, one.id), _run(one) if one.kind == "command" else Change())
            for one in done
        ),
    ]
    start = (failure.time, failure.follows, failure.id)
    return [one for place, one in sorted(timed, key=lambda pair: pair[0]) if place > start]


def _run(action: actions.Row) -> Run:
    failed = None if action.failed is None else bool(action.failed)
    return Run(action.id, action.target, failed, action.excerpt if failed else "")
