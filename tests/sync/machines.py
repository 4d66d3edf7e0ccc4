"""Machines in this process, each a whole daemon but for its threads, and a sync tool for them."""

import contextlib
import gzip
import shutil
import time
from pathlib import Path
from unittest.mock import patch

from benchmarks.harness import Home
from claude_mem.daemon.server.app import App
from claude_mem.daemon.server.operations import answer
from claude_mem.daemon.server.schedule import local_jobs
from claude_mem.daemon.store import embeddings
from claude_mem.daemon.store.database import Database
from claude_mem.daemon.sync.folder import Folder

REAL_TIME = time.time
SHOP = "project:github.com/example/shop"


class Killed(BaseException):
    pass


class Machine(Home):
    def __init__(self, path, models, skew=0, folder=None):
        super().__init__(path)
        self.models, self.skew = models, skew
        self.folder = folder or self.path / "linked"
        self.folder.mkdir(exist_ok=True)
        self.shop = self.checkout("shop")
        self.configure()
        self.start()

    def configure(self, **keys):
        super().configure(backups=0, **keys)

    def checkout(self, name, remote=None):
        (self.project(name) / ".git").mkdir(exist_ok=True)
        origin = f'[remote "origin"]\nurl = git@github.com:example/{remote or name}.git'
        (self.project(name) / ".git/config").write_text(origin)
        return self.project(name)

    @contextlib.contextmanager
    def running(self):
        with (
            patch("time.time", lambda: REAL_TIME() + self.skew),
            patch.dict("os.environ", self.env, clear=True),
        ):
            yield

    def start(self):
        with self.running():
            self.app = app = App(self.paths, restart=lambda: None)
        app.models.embedder, app.models.classifier = self.models
        with app.database.write() as db:
            embeddings.use_vector_model(db, app.models.embedder.identity)
        app.exchange_now = lambda: app.exchange.run() is None
        app.finish_capture = self.work
        self._jobs = local_jobs(app)

    def stop(self):
        self.app.deferred.settle(10)
        self.app.database.close()

    def ask(self, op, **fields):
        plain = {name: str(one) if isinstance(one, Path) else one for name, one in fields.items()}
        with self.running():
            return answer(self.app, {"op": op, **plain})

    def link(self, **fields):
        self.ask("link", folder=self.folder, **fields)
        return self.sync()

    def converse(self, *arguments, **fields):
        with self.running():
            return super().converse(*arguments, **fields)

    def work(self):
        with self.running():
            self.app.watcher.scan()
            self.app.deferred.settle(10)
            while due := next(((job, ids) for job in self._jobs if (ids := job.due(50))), None):
                for id in due[1]:
                    due[0].run(id)

    def exchange(self, at_once=False):
        with self.running():
            self.app.settings.reload()
            self.app.exchange.run(at_once)

    def sync(self):
        for _ in range(2):
            self.work()
            self.exchange(at_once=True)
        return self

    def notes(self):
        return " ".join(self.ask("status")["link"]["notes"])

    def killed_in(self, action, steps):
        """The daemon dies at so many steps from now, and starts again. A step is either side of a
        commit, or of a change to the folder."""
        left = iter(range(steps, -1, -1))

        def step():
            if not next(left, 0):
                raise Killed

        @contextlib.contextmanager
        def write(database, real=Database.write, **how):
            with real(database, **how) as db:
                yield db
                step()
            step()

        def stepping(real):
            return lambda *arguments: [step(), real(*arguments), step()][1]

        with (
            contextlib.suppress(Killed),
            patch.object(Database, "write", write),
            patch.object(Folder, "write", stepping(Folder.write)),
            patch.object(Folder, "delete", stepping(Folder.delete)),
        ):
            action()
        self.stop()
        self.start()

    def state(self):
        """All that an export holds, but for how far this machine's own jobs have got."""
        records, page = [], self.ask("export")
        while page["next"]:
            records += (page := self.ask("export", after=page["next"]))["records"]
        state = {}
        for one in records[:-1]:
            for local in ("unsummarized_from", "refined", "former_text", "follows"):
                one.pop(local, None)
            for listed in one.keys() & {"sources", "quotes"}:
                one[listed].sort()
            id = one.get("uid") or one.get("id") or f"{one['digest']} {one['before']}"
            state[one["record"], id] = one
        return state

    def holds(self, text):
        """In the bytes of its own files, or of the folder's once unpacked."""
        ours = (file.read_bytes() for file in self.ours.rglob("*") if file.is_file())
        return any(text.encode() in data.lower() for data in [*ours, *unpacked(self.folder)])


def parcels(folder):
    return sorted(file for file in folder.rglob("*") if file.is_file())


def unpacked(folder):
    return [gzip.decompress(file.read_bytes()) for file in parcels(folder)]


def settle(*machines):
    """For machines that have one folder between them."""
    for machine in [*machines, *machines]:
        machine.sync()


class SyncTool:
    """It carries new files and deletions between folders, in any order and a part at a time."""

    def __init__(self, chance):
        self._chance, self._files, self._deleted, self._known = chance, {}, set(), {}

    def upload(self, folder):
        known = self._known.setdefault(folder, set())
        present = {file.relative_to(folder) for file in parcels(folder)}
        self._files |= {name: (folder / name).read_bytes() for name in present - self._files.keys()}
        self._deleted |= known - present
        known -= known - present
        known |= present

    def download(self, folder, share=1.0):
        """Returns whether anything was left to do."""
        self.upload(folder)
        known, was_behind = self._known[folder], False
        for name, data in self._files.items():
            file, is_due = folder / name, self._chance.random() < share
            if name in self._deleted:
                was_behind |= name in known
                if is_due:
                    file.unlink(missing_ok=True)
                    known.discard(name)
            elif name not in known or file.stat().st_size < len(data):
                was_behind = True
                if is_due:
                    file.parent.mkdir(exist_ok=True)
                    is_whole = self._chance.random() < share**0.2
                    file.write_bytes(data if is_whole else data[: len(data) // 2])
                    known.add(name)
        return was_behind


def empty(folder):
    for inner in folder.iterdir():
        shutil.rmtree(inner)
