"""The news that the database was damaged and restored, until the user has had it."""

import time
from pathlib import Path

NEWS_SECONDS = 7 * 86_400


class Recovery:
    def __init__(self, path: Path) -> None:
        self._path = path
        self._is_announced = self._is_seen = False

    def note(self, backup: Path | None, set_aside: Path) -> None:
        source, since = "", ""
        if backup:
            made = time.strftime("%Y-%m-%d %H:%M", time.localtime(backup.stat().st_mtime))
            source, since = f"the backup of {made} and ", " since that backup"
        self._path.write_text(
            f"On {time.strftime('%Y-%m-%d')} the database was damaged or missing. It was restored "
            f"from {source}the transcripts on disk. What you saved or edited by hand{since} may be "
            "missing, and so may conversations whose transcripts are gone. Any damaged copy is in "
            f"{set_aside}. `claude-mem sync` finishes reading the transcripts.",
            encoding="utf-8",
            errors="replace",
        )

    def news(self) -> str | None:
        if self._path.exists() and time.time() - self._path.stat().st_mtime < NEWS_SECONDS:
            return self._path.read_text(encoding="utf-8")
        return None

    def announce(self) -> str | None:
        """The news, for the first command since the daemon started."""
        was_announced, self._is_announced = self._is_announced, True
        return None if was_announced else self.news()

    def mark_seen(self) -> None:
        self._is_seen = True

    def close_if_seen(self) -> None:
        if self._is_seen and self._path.exists():
            self._path.unlink(missing_ok=True)
