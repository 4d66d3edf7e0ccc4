"""Checking everything, for a report that is safe to paste."""

import os
import platform
import re
from pathlib import Path

from ..paths import Paths
from ..release import RELEASE
from .daemon import check_daemon
from .finding import Finding
from .installation import check_assistants, check_service


def examine(paths: Paths) -> list[Finding]:
    system = f"{platform.system()} {platform.machine()}, Python {platform.python_version()}"
    findings = [
        Finding("release", "ok", f"{RELEASE} on {system}"),
        *check_daemon(paths),
        check_service(paths),
        *check_assistants(paths),
    ]
    return [
        one._replace(detail=_without_home(one.detail), remedy=_without_home(one.remedy))
        for one in findings
    ]


def _without_home(text: str) -> str:
    homes = {str(Path.home()), os.path.realpath(Path.home())} - {"/"}
    for home in sorted(homes, key=len, reverse=True):
        # Claude Code names a project's folder after its path, with dashes.
        for spelling in (home, re.sub(r"[^A-Za-z0-9]", "-", home)):
            text = re.sub(rf"(?<!\w){re.escape(spelling)}(?!\w)", "~", text)
    return text
