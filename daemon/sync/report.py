"""What `status` says of the link."""

import time
from collections import defaultdict
from typing import NamedTuple

from ..store import meta, sharing
from .exchange import WAS_COPIED, Exchange
from .folder import Fault, machine_of
from .kept_out import KeptOut
from .sending import MACHINE

NEWS_SECONDS = 86_400


class Machine(NamedTuple):
    id: str
    host: str
    heard: float  # by its own clock, but never in our future
    is_this: bool


def machines(exchange: Exchange) -> list[Machine]:
    """This one first."""
    with exchange.database.read() as db:
        own, known = meta.get(db, MACHINE), sharing.parcels(db)
    latest = {machine_of(path): known[path] for path in sorted(known)}
    now = time.time()
    found = (Machine(id, one.host, min(one.time, now), id == own) for id, one in latest.items())
    return sorted(found, key=lambda one: (not one.is_this, -one.heard))


def notes(exchange: Exchange) -> list[str]:
    """What is waited for or has to be mended, in sentences."""
    if exchange.link is None:
        return []
    faults, by_fault = exchange.receiver.faults(), defaultdict[Fault, list[str]](list)
    for path, fault in faults.items():
        by_fault[fault].append(path)
    found = [
        f"{_files(paths)} {fault.value[0]}: {exchange.link.folder / paths[0]}"
        f"{' and others' * (len(paths) > 1)}. {fault.value[1]}."
        for fault, paths in by_fault.items()
    ]
    with exchange.database.read() as db:
        was_copied = meta.get(db, WAS_COPIED)
    if waiting := exchange.receiver.waiting():
        found.append(
            f"{_files(waiting)} waiting for an earlier one. That passes when your sync tool is "
            "done, or when the machine that wrote it runs `claude-mem sync`."
        )
    if was_copied and abs(time.time() - was_copied) < NEWS_SECONDS:
        found.append(
            "This data folder was copied or restored, so two machines had one identity. This one "
            "has taken a new one; nothing was lost, and there is nothing to do."
        )
    return found + doubts(exchange)


def doubts(exchange: Exchange) -> list[str]:
    """Of what is to be kept out. They are also raised before linking: what is sent stays sent."""
    with exchange.database.read() as db:
        unmatched = KeptOut(db, exchange.settings).unmatched()
    return [
        f"`local_projects` has {one!r}, which is no project or folder here, so it keeps nothing "
        "out yet. `claude-mem projects` lists the names."
        for one in unmatched
    ]


def _files(paths: list[str]) -> str:
    amount = "A file" if len(paths) == 1 else f"{len(paths):,} files"
    return f"{amount} in the linked folder {'is' if len(paths) == 1 else 'are'}"
