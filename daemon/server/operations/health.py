"""status and sync."""

import os
import time
from typing import Annotated

from pydantic import Field

from ....client.protocol import Json
from ....client.release import RELEASE
from ....tasks.admit import sanitize
from ...capture.projects import LONGEST_PATH
from ...jobs import llm, summarize
from ...jobs.batches import due_batches
from ...jobs.prepare import Prepare
from ...recall.periods import DAY
from ...store import actions, embeddings, files, memories, messages, sessions, statistics
from ...store.database import Connection
from ...store.requirements import require_sqlite
from ..app import App
from .link import link_json
from .shapes import iso

SHOWN_FAILURES = 10
OPTIONAL_JOBS = {"reranker"}  # when one of these is blocked, nothing else waits for it


def status(app: App, acknowledge: bool = False) -> Json:
    """With `acknowledge`, the next `sync` ends the report that the database was restored."""
    if acknowledge:
        app.backups.recovery.mark_seen()
    config, embedder = app.settings.config, app.models.embedder
    blocked = {
        job: block.reason for queue in app.queues for job, block in queue.blocked.copy().items()
    }
    failed = {task: why for queue in app.queues for task, why in queue.failed.copy().items()}
    with app.database.read() as db:
        totals, left = statistics.totals(db), _work_left(app, db)
        unread = _unread(app, db)
        skipped, tokens = files.skipped_lines(db), llm.tokens_today(db)
    for job, _ in failed:
        left[job] = left.get(job, 0) - 1
    left |= {job: max(1, left.get(job, 0)) for job in blocked}
    jobs = {
        job: count
        for job, count in left.items()
        if count > 0 and job not in OPTIONAL_JOBS & blocked.keys()
    }
    problems = [
        *(f"The {job} job is blocked: {reason}." for job, reason in blocked.items()),
        *(
            f"The {job} job failed on {id}: {why}. `claude-mem sync` tries again."
            for (job, id), why in list(failed.items())[:SHOWN_FAILURES]
        ),
        *filter(None, [app.watcher.problem, app.exchange.problem, app.backups.recovery.news()]),
        *app.settings.ignore().problems(),
        *(f"Nothing is read from {one['path']}. {one['why']}" for one in unread[:SHOWN_FAILURES]),
    ]
    state = "ready" if embedder else "unavailable" if "embedder" in blocked else "loading"
    return {
        "pid": os.getpid(),
        "release": RELEASE,
        **totals,
        "pending": sum(jobs.values()),
        "failed": len(failed),
        "jobs": jobs,
        "downloads": Prepare(app.database, app.settings, app.models).downloads(),
        "last_job": iso(max(queue.last_progress for queue in (app.queue, app.slow_queue))),
        "skipped_lines": skipped,
        "unread": unread,
        "problems": problems,
        "model": {"name": config.embedding_model, "state": state},
        "llm": None
        if config.llm_provider == "off"
        else {
            "model": "your assistant" if config.llm_provider == "assistant" else config.llm_model,
            "tokens_today": tokens,
            "daily_tokens": config.llm_daily_tokens,
        },
        "folders": [
            {"path": path, "exists": os.path.isdir(path)} for path in app.watcher.folders()
        ],
        "link": link_json(app),
        "config": str(app.paths.config),
        "database": str(app.database.path),
        "sqlite": require_sqlite(),
        "socket": str(app.paths.socket),
        "files": app.watcher.loose_files(),
    }


def sync(
    app: App,
    wait: Annotated[float, Field(ge=0, le=DAY)] = DAY,
    scan: bool = True,
    profile: tuple[Annotated[str, Field(pattern="^/", max_length=LONGEST_PATH)], ...] = (),
) -> Json:
    """The status once nothing more can be done, or after `wait` seconds.

    The transcript folders of the caller's `profile` are watched from then on.
    """
    if profile:
        app.watcher.remember(map(sanitize, profile))
    if scan:
        app.backups.recovery.close_if_seen()
        app.watcher.scan()
        app.deferred.settle()
        app.exchanging.ask()
        for queue in app.queues:
            queue.try_again()
    deadline = time.monotonic() + wait
    done = app.wait_until_idle(wait)
    if done:
        app.watcher.check_loose()  # in the repositories that capture has only now met
        done = app.wait_until_idle(deadline - time.monotonic())
    return {"done": done} | status(app)


def _unread(app: App, db: Connection) -> list[Json]:
    """The folders and files that may hold conversations, and yield none."""
    reasons = {
        folder: f"The folder cannot be listed: {why}. Mend its permissions."
        for folder, why in app.watcher.refused_folders().items()
    }
    ignore = app.settings.ignore()
    return [
        {"path": path, "why": why}
        for path, why in (reasons | files.problems(db)).items()
        if not ignore.hides(None, None, path)
    ]


def _work_left(app: App, db: Connection) -> dict[str, int]:
    prepare = Prepare(app.database, app.settings, app.models)
    return {
        "embedder": len(prepare.embedder_due(1)),
        "classifier": len(prepare.classifier_due(1)),
        "capture": statistics.files_to_capture(db),
        "cure": actions.count_to_examine(db),
        "split": len(messages.to_split(db, -1)),
        "embed": embeddings.count_to_embed(db),
        "extract": messages.count_to_extract(db),
        "compare": len(memories.to_compare(db, -1)),
        "trace": len(memories.to_trace(db, -1)),
        "summarize": sessions.count_to_summarize(db, summarize.quiet_since(app.settings.config)),
        "reranker": len(prepare.reranker_due(1)),
        "refine": len(due_batches(db, app.llm)),
    }
