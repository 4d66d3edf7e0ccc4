"""The config, the daemon, and what its status says."""

import os
import shutil
import time
from collections.abc import Iterator
from datetime import datetime
from pathlib import Path

from ..config import load_config
from ..connection import request
from ..errors import MemError
from ..paths import Paths, transcript_folders
from ..protocol import Json
from ..terminal import counted
from .finding import Finding

STALLED_SECONDS = 600
PATIENCE_SECONDS = 10
LOW_SPACE_MB = 200
SHOWN_UNREAD = 10
UNREAD = "Nothing is read from"
DOWNLOADS = {"embedder", "reranker"}  # jobs that may rightly take very long
SEE_LOGS = "`claude-mem logs` has the details."
RESTART = "Run `claude-mem daemon stop`, then `claude-mem sync`."


def check_daemon(paths: Paths) -> Iterator[Finding]:
    try:
        config = load_config(paths.config)
    except MemError as error:
        remedy = "Mend the file, or delete it for the defaults. The daemon's checks wait for that."
        yield Finding("config", "problem", error.message, remedy)
        return
    yield Finding("config", "ok", str(paths.config) if paths.config.exists() else "the defaults")
    try:
        status = request("status", paths=paths, acknowledge=True)
        if is_stalled(status):  # or new work has only just come, after a quiet hour
            status = request("sync", paths=paths, wait=PATIENCE_SECONDS, scan=False)
    except (MemError, OSError) as error:
        remedy = "`claude-mem daemon run --take-over` shows what happens as it starts."
        yield Finding("daemon", "problem", str(error), remedy)
        return
    yield Finding("daemon", "ok", f"pid {status['pid']}, at {status['socket']}")
    yield Finding("sqlite", "ok", f"{status['sqlite']}, with FTS5")  # else no daemon starts
    yield check_queue(status)
    yield _check_model(status["model"])
    yield _check_database(status, paths)
    yield from _check_folders(status, config.watch_folders)
    if link := status["link"]:
        machines = counted(len(link["machines"]), "machine")
        yield Finding("link", "ok", f"{link['folder']}, with {machines}")
        yield from (Finding("link", "advice", remark) for remark in link["notes"])
    rules = request("ignored", paths=paths, cwd=os.getcwd())["rules"]
    yield from _check_rules(rules)
    told = (UNREAD, *(rule["name"] for rule in rules))
    for problem in status["problems"]:
        if not problem.startswith(told):
            yield Finding("daemon", "problem", problem, f"{SEE_LOGS} Then run `claude-mem sync`.")


def is_stalled(status: Json) -> bool:
    silence = time.time() - datetime.fromisoformat(status["last_job"]).timestamp()
    waiting = status["pending"] and not DOWNLOADS & status["jobs"].keys()
    return bool(waiting) and silence > STALLED_SECONDS


def check_queue(status: Json) -> Finding:
    left = ", ".join(f"{job} ({count:,})" for job, count in status["jobs"].items())
    if status["failed"]:
        detail = f"{counted(status['failed'], 'job')} failed"
        return Finding("queue", "problem", detail, f"`claude-mem sync` tries again. {SEE_LOGS}")
    if is_stalled(status):
        detail = f"no job has finished since {status['last_job']}, and these wait: {left}"
        return Finding("queue", "problem", detail, RESTART)
    return Finding("queue", "ok", f"still to do: {left}" if left else "nothing to do")


def _check_model(model: Json) -> Finding:
    detail = f"{model['name']} is {model['state']}"
    if model["state"] == "unavailable":
        remedy = "Check the network and `embedding_model`, then run `claude-mem sync`."
        return Finding("model", "problem", f"{detail}, so recall is by keywords alone", remedy)
    if model["state"] == "loading":
        return Finding("model", "advice", detail, "`claude-mem sync` waits for it.")
    return Finding("model", "ok", detail)


def _check_database(status: Json, paths: Paths) -> Finding:
    database = Path(status["database"])
    if database.parent.resolve() != paths.data.resolve():
        detail = f"the daemon uses {database}, but this shell's variables lead to {paths.data}"
        return Finding("database", "problem", detail, "Use one XDG_DATA_HOME everywhere.")
    if not database.exists():
        return Finding("database", "problem", f"{database} has been deleted", RESTART)
    if not (os.access(database, os.W_OK) and os.access(database.parent, os.W_OK)):
        detail = f"{database.parent} or its files are read-only, so nothing new is stored"
        return Finding("database", "problem", detail, "Make them writable.")
    if (free := shutil.disk_usage(database).free // 2**20) < LOW_SPACE_MB:
        return Finding(
            "database", "problem", f"{free} MB are free at {database}", "Free some space."
        )
    holds = f"{counted(status['messages'], 'message')}, {counted(status['memories'], 'memory')}"
    return Finding("database", "ok", f"{database}: {holds}")


def _check_folders(status: Json, configured: list[str]) -> Iterator[Finding]:
    present = [folder["path"] for folder in status["folders"] if folder["exists"]] + status["files"]
    unread = {one["path"]: one["why"] for one in status["unread"]}
    for path in present:
        if path not in unread:
            yield Finding("folders", "ok", f"watching {path}")
    for path, why in list(unread.items())[:SHOWN_UNREAD]:
        remedy = f"{why} If it holds no conversation, name it in ~/.claude-memignore."
        yield Finding("folders", "problem", f"nothing is read from {path}", remedy)
    if (more := len(unread) - SHOWN_UNREAD) > 0:
        remedy = "`claude-mem status --json` lists them under `unread`."
        yield Finding("folders", "problem", f"nothing is read from {more:,} more", remedy)
    for path in configured:
        if not os.path.isdir(path):
            remedy = "Create it, or correct `watch_folders`."
            yield Finding("folders", "problem", f"{path} is not a folder", remedy)
    watched = {folder["path"] for folder in status["folders"]}
    for path in map(os.path.realpath, transcript_folders()):
        if path not in watched and os.path.isdir(path):
            detail = f"{path}, of this shell's profile, is not watched"
            yield Finding("folders", "problem", detail, "Run `claude-mem sync` in this shell.")
    if not present:
        remedy = "Talk to an assistant, or name their folder in `watch_folders`."
        yield Finding("folders", "advice", "there are no transcripts yet", remedy)


def _check_rules(rules: list[Json]) -> Iterator[Finding]:
    remedy = "`claude-mem ignored` shows what each line keeps out."
    for rule in rules:
        if remark := rule["problem"] or rule["advice"]:
            detail = f"{rule['name']}: {remark}"
            yield Finding("ignore", "problem" if rule["problem"] else "advice", detail, remedy)
    if rules and not any(rule["problem"] or rule["advice"] for rule in rules):
        yield Finding("ignore", "ok", counted(len(rules), "rule"))
