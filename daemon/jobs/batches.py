"""Which prompts go to the LLM together, and when."""

import time
from collections import defaultdict
from typing import NamedTuple

from ...tasks.llm.refinement import batch_size
from ..store import refining
from ..store.database import Connection
from .llm import Llm


class Batch(NamedTuple):
    """Prompts of one project, for one recipient."""

    recipient: str
    prompts: list[int]


def due_batches(db: Connection, llm: Llm, among: list[int] | None = None) -> dict[int, Batch]:
    """Each by its last prompt. The project last worked on comes first, from its beginning."""
    config, ignore = llm.settings.config, llm.settings.ignore()
    if config.llm_provider == "off":
        return {}
    quiet_since = time.time() - config.quiet_minutes * 60
    groups: dict[tuple[str, int], list[refining.Waiting]] = defaultdict(list)
    for one in reversed(refining.waiting(db, config.headless_counts, quiet_since, among)):
        recipient = llm.recipient(one.client, one.path)
        if recipient and not ignore.hides(one.cwd, one.uid, one.path):
            groups[recipient, one.scope].append(one)
    size, batches = batch_size(llm.window), {}
    for (recipient, _), group in groups.items():
        over = [id for one in reversed(group) if one.is_over for id in one.prompts]
        going_on = [id for one in reversed(group) if not one.is_over for id in one.prompts]
        ids = over + going_on
        ids = ids[: max(len(over), len(ids) // size * size)]  # those going on wait for a full batch
        for start in range(0, len(ids), size):
            prompts = ids[start : start + size]
            batches[prompts[-1]] = Batch(recipient, prompts)
    return batches
