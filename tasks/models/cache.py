"""The folder of exported models, filled on first use."""

import contextlib
import fcntl
import hashlib
import os
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

from ..records import Vector
from .exported import (
    GRAPH_FILE,
    MANIFEST_FILE,
    TRIMMED_FILE,
    Exported,
    Manifest,
    Purpose,
    download_folder,
)

EXPORT_SECONDS = 3600


class ModelError(Exception):
    """A model could not be loaded; the message says why."""


def identity(name: str) -> str:
    """A name for a model's vectors, which changes when the files of a model folder do."""
    files = sorted(Path(name).rglob("*")) if os.path.isabs(name) else []
    stamps = [(file.stat().st_size, file.stat().st_mtime_ns) for file in files if file.is_file()]
    digest = hashlib.sha256(repr((name, stamps)).encode()).hexdigest()[:10]
    return f"{re.sub(r'[^A-Za-z0-9.-]', '_', Path(name).name)[:60]}-{digest}"


def is_prepared(name: str, cache: Path) -> bool:
    return (cache / identity(name) / MANIFEST_FILE).exists()


def downloaded_bytes(name: str, cache: Path) -> int:
    """How much has come of a download that is under way, or that is being exported."""
    size = 0
    if not is_prepared(name, cache):
        for file in download_folder(cache / identity(name)).rglob("*"):
            with contextlib.suppress(FileNotFoundError):  # it is renamed when it is whole
                size += file.lstat().st_size
    return size


def prepare(purpose: Purpose, name: str, cache: Path) -> Path:
    """Download and export a model, unless that was done before."""
    if os.path.isabs(name) and not os.path.isdir(name):
        raise ModelError(f"cannot load {name}: there is no such folder")
    folder = cache / identity(name)
    cache.mkdir(parents=True, exist_ok=True)
    with open(f"{folder}.lock", "w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not (folder / MANIFEST_FILE).exists():
            shutil.rmtree(folder, ignore_errors=True)
            folder.mkdir()
            if cause := _run_child("export", purpose, name, folder):
                raise ModelError(f"cannot load {name}: {cause}")
        if (folder / GRAPH_FILE).exists() and not (folder / TRIMMED_FILE).exists():
            _run_child("trim", folder)  # if it fails, `load` finds the export damaged
    return folder


def load(
    purpose: Purpose, name: str, cache: Path, threads: int
) -> tuple[Callable[..., Vector], Manifest]:
    folder = prepare(purpose, name, cache)
    try:
        manifest = Manifest.read(folder)
        if manifest.passed:
            return Exported(folder / TRIMMED_FILE, manifest.token_limit, threads), manifest
        from .reference import Reference

        return Reference(purpose, name, download_folder(folder), offline=True), manifest
    except Exception as error:
        shutil.rmtree(folder, ignore_errors=True)
        raise ModelError(f"the cached copy of {name} was damaged and will be rebuilt") from error


def _run_child(step: str, *arguments: object) -> str | None:
    """Why it failed, if it did."""
    command = [sys.executable, "-P", "-m", f"{__package__}.{step}", *map(str, arguments)]
    with (
        tempfile.TemporaryFile("w+", errors="replace") as output,
        subprocess.Popen(
            command,
            stdin=subprocess.PIPE,
            stdout=output,
            stderr=output,
        ) as child,
    ):
        if not child.wait(EXPORT_SECONDS):
            return None
        output.seek(0)
        causes = re.findall(r"^[\w.]*(?:Error|Exception)\b.*", output.read(), re.MULTILINE)
        return causes[-1][:300] if causes else f"the {step} ended with {child.returncode}"
