import contextlib
import time

from benchmarks import version_1
from claude_mem.daemon.server.schedule import VERSIONS
from claude_mem.daemon.store import refining, versions
from claude_mem.daemon.store.backups import Backups


def test_old_prompts_wait_for_the_llm_only_once_todays_code_has_been_through_them(home):
    def waiting(among=None):
        return [id for one in refining.waiting(db, False, time.time(), among) for id in one.prompts]

    version_1.install(home, transcripts=False)
    with contextlib.closing(Backups(home.ours).open_database()) as database, database.write() as db:
        versions.mark_outdated(db, VERSIONS)
        for extracted, split in ((-1, 0), (-1, 1), (1, 0)):
            db.execute("UPDATE messages SET extracted = ?, split = ?", [extracted, split])
            assert waiting() == []
        db.execute("UPDATE messages SET split = 1")
        first, *others = waiting()
        assert others and waiting([first]) == [first]
