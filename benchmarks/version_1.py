"""A home as release 1.0 left it. tests/daemon/version_1/make.py says what it holds."""

import contextlib
import gzip
import os
import shutil
import sqlite3
from pathlib import Path

from benchmarks.harness import Home
from claude_mem.daemon.capture.signatures import signature_of

FILES = Path(__file__).parents[1] / "tests/daemon/version_1"
CONFIG = {"archive_after_days": 36_500, "reranker_model": ""}


def install(home: Home, transcripts: bool = True) -> None:
    home.configure(**CONFIG)
    database = home.ours / "memory.db"
    database.write_bytes(gzip.decompress((FILES / "memory.db.gz").read_bytes()))
    shutil.copy(FILES / "forgotten.jsonl", home.ours)
    if not transcripts:
        return
    folder = shutil.copytree(FILES / "transcripts", home.transcripts / "shop")
    # The store has read these very files to their end, so only the upgrade reads them again.
    with contextlib.closing(sqlite3.connect(database)) as db, db:
        for file in folder.iterdir():
            db.execute(
                "UPDATE files SET path = ?, stamp = ? WHERE CAST(path AS TEXT) LIKE '%/' || ?",
                [os.fsencode(file), str(signature_of(file)), file.name],
            )
