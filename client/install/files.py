"""Writing files that are the user's, and being able to leave no trace of it."""

import contextlib
import json
import os
import stat
import tempfile
from pathlib import Path

from ..errors import MemError
from ..paths import Paths, make_private


def write_atomically(path: Path, text: str) -> None:
    """Keeps the file's mode and any symlink to it. A new file is private."""
    target = path.resolve()
    descriptor, name = tempfile.mkstemp(dir=target.parent, prefix=f".{target.name}.")
    try:
        with open(descriptor, "wb") as file:
            file.write(text.encode())
            file.flush()
            os.fsync(descriptor)
        if target.exists():
            os.chmod(name, stat.S_IMODE(target.stat().st_mode))
        os.replace(name, target)
    finally:
        Path(name).unlink(missing_ok=True)


class Footprint:
    """What undoing an installation needs to know. It copies no settings, which may hold keys."""

    def __init__(self, paths: Paths) -> None:
        self._path = paths.data / "installed.json"
        try:
            saved = json.loads(self._path.read_bytes()) if self._path.exists() else {}
        except ValueError as error:
            raise MemError("bad_file", f"{self._path} is damaged. Delete it.") from error
        self._created: set[str] = set(saved.get("created", []))
        self._empties: dict[str, dict[str, str]] = saved.get("empties", {})

    def empties(self, path: Path) -> dict[str, str]:
        return self._empties.setdefault(str(path), {})

    def write(self, path: Path, text: str) -> None:
        """A file of our making that is left with no text goes, with the folders made for it."""
        target = path.resolve()
        if not text and str(target) in self._created:
            return self.delete(target)
        missing = [one for one in (target, *target.parents) if not one.exists()]
        self._created.update(map(str, missing))
        self._save()
        for folder in reversed(missing[1:]):
            folder.mkdir(mode=0o700, exist_ok=True)
        write_atomically(target, text)

    def delete(self, path: Path) -> None:
        target = path.resolve()
        path.unlink(missing_ok=True)
        self._created.discard(str(target))
        with contextlib.suppress(OSError):  # a folder that holds something else stays
            for folder in target.parents:
                if str(folder) in self._created:
                    folder.rmdir()
                    self._created.remove(str(folder))
        self._save()

    def _save(self) -> None:
        empties = {path: found for path, found in self._empties.items() if found}
        if not (self._created or empties):
            return self._path.unlink(missing_ok=True)
        make_private(self._path.parent)
        saved = {"created": sorted(self._created), "empties": empties}
        write_atomically(self._path, json.dumps(saved, indent=2))
