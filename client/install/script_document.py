"""Our plugin for OpenCode: a script of ours alone, whose data is its `SETTINGS`."""

import json
import re
from pathlib import Path
from typing import Any

from ..protocol import Json
from .document import Document, Keys

SCRIPT = Path(__file__).with_name("opencode.js")
_SETTINGS = re.compile(r"(?<=^const SETTINGS = )\{.*\}(?=;\r?$)", re.MULTILINE)


class ScriptDocument(Document):
    """It is written and removed whole, so it takes no keys. Another's script has no data."""

    def data(self) -> Json:
        found = _SETTINGS.search(self.text)
        return dict(json.loads(found[0])) if found else {}

    def put(self, keys: Keys, value: Any) -> None:
        self.text = _SETTINGS.sub(lambda _: json.dumps(value), SCRIPT.read_text(encoding="utf-8"))

    def remove(self, keys: Keys) -> None:
        self.text = ""
