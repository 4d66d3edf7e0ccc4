"""export and import."""

import os
import re
from pathlib import Path

from ....client.errors import MemError
from ....client.protocol import Json
from ...transfer.exporting import CURSOR, page_after
from ...transfer.importing import import_any
from ..app import App


def export(app: App, after: str = "") -> Json:
    """A page of records, and the `after` of the next page."""
    if not re.fullmatch(CURSOR, after):
        raise MemError("bad_request", "`after` is the `next` of the page before.")
    records, following = page_after(app.database, app.tombstones, after)
    return {"records": records, "next": following}


def import_file(app: App, path: str, mine: bool = False, partial: bool = False) -> Json:
    """With `partial`, an export of ours that is not whole is imported as far as it goes."""
    if not os.path.isabs(path) or not (os.path.isfile(path) or os.path.isdir(path)):
        raise MemError("not_found", f"{path[:4096]} is not a file or a folder. Give its full path.")
    return import_any(app.eraser, app.admission, Path(path), mine, partial)
