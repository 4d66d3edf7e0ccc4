"""link and unlink."""

import os
from pathlib import Path
from typing import Annotated

from pydantic import Field

from ....client.errors import MemError
from ....client.protocol import Json
from ...capture.projects import LONGEST_PATH
from ...sync import report
from ...sync.encryption import secret_of
from ...sync.folder import Fault, Folder, Unreadable, machine_of
from ...sync.link import Link
from ..app import App
from .shapes import iso

OF_THE_PASSPHRASE = Fault.ENCRYPTED, Fault.WRONG_PASSPHRASE, Fault.NOT_ENCRYPTED
REFUSALS = {
    Fault.ENCRYPTED: "is encrypted. Add --passphrase",
    Fault.WRONG_PASSPHRASE: "is encrypted with another passphrase. Try again",
    Fault.NOT_ENCRYPTED: (
        "is not encrypted. Leave out --passphrase; or unlink every machine, empty the folder, and "
        "link each with the passphrase"
    ),
    Fault.NEWER: "was written by a newer release. Upgrade claude-mem on this machine",
    Fault.DENIED: "is closed to this user. Mend its permissions",
    Fault.INCOMPLETE: "is not downloaded yet. Try again when your sync tool is done",
}


def link(
    app: App,
    folder: Annotated[str, Field(max_length=LONGEST_PATH)],
    passphrase: Annotated[str, Field(min_length=1, max_length=1000)] | None = None,
    dry_run: bool = False,
) -> Json:
    """It takes the place of any earlier link. The exchange begins in the background."""
    if not (os.path.isabs(folder) and os.path.isdir(folder)):
        advice = "Create it inside the folder that you sync, and give its full path."
        raise MemError("not_found", f"{folder} is not a folder. {advice}")
    path = Path(folder).resolve()
    if app.paths.data.resolve().is_relative_to(path):
        raise MemError(
            "refused",
            f"{path} holds the database, which a sync tool would damage. Link another folder.",
        )
    if machine_of(path.name):
        raise MemError("refused", f"{path} is one machine's own. Link {path.parent} instead.")
    if not os.access(path, os.R_OK | os.W_OK | os.X_OK):
        raise MemError("refused", f"{path} cannot be written. Mend its permissions.")
    secret = secret_of(passphrase) if passphrase else None
    new = Link(folder=path, is_mount=os.path.ismount(path), secret=secret)
    hosts = _hosts_in(Folder(new))
    if not dry_run:
        app.finish_redacting()
        app.exchange.set_link(new)
        app.exchange_soon()
    return {
        "folder": str(path),
        "encrypted": bool(secret),
        "hosts": hosts,
        "forgotten": app.tombstones.count,
        "notes": report.doubts(app.exchange),
    }


def unlink(app: App) -> Json:
    """Nothing is deleted, here or in the folder."""
    earlier = app.exchange.link
    app.exchange.set_link(None)
    app.link_queue.try_again()
    return {"folder": earlier and str(earlier.folder)}


def link_json(app: App) -> Json | None:
    if (linked := app.exchange.link) is None:
        return None
    return {
        "folder": str(linked.folder),
        "encrypted": bool(linked.secret),
        "machines": [
            {"id": one.id, "name": one.host, "this": one.is_this, "last_heard": iso(one.heard)}
            for one in report.machines(app.exchange)
        ],
        "notes": report.notes(app.exchange),
    }


def _hosts_in(folder: Folder) -> list[str]:
    """If there are parcels and none can be read, the link is refused: the whole history would be
    written under another passphrase than theirs, or under none."""
    hosts: dict[str, str] = {}
    faults = set()
    for path in reversed(folder.listing()):
        if machine_of(path) not in hosts:
            try:
                hosts[machine_of(path)] = folder.read(path)[0].host
            except Unreadable as error:
                faults.add(error.fault)
    if faults and not hosts:
        fault = next(one for one in REFUSALS if one in faults)
        code = "passphrase" if fault in OF_THE_PASSPHRASE else "bad_file"
        raise MemError(code, f"Not linked: what is in {folder.root} {REFUSALS[fault]}.")
    return sorted(hosts.values())
