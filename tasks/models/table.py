"""An export's word vectors, which are most of its size. They stay on disk until a word is met."""

import json
import mmap
import threading
import weakref
from pathlib import Path

import numpy as np

WORDS_FILE = "words.json"

_mappings: weakref.WeakSet[mmap.mmap] = weakref.WeakSet()
_lock = threading.Lock()


class WordTable:
    def __init__(self, folder: Path) -> None:
        layout = json.loads((folder / WORDS_FILE).read_text(encoding="utf-8"))
        with (folder / layout["file"]).open("rb") as file:
            mapping = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
        with _lock:
            _mappings.add(mapping)
        self.name: str = layout["name"]  # in the graph
        self.codes = np.ndarray(layout["shape"], layout["type"], mapping, layout["offset"])
        self.scale, self.zero = np.float32(layout["scale"]), np.float32(layout["zero"])


def let_go_of_words() -> None:
    """With each word, the system brings in its neighbours. After a backfill that is all of them."""
    with _lock:
        for mapping in _mappings:
            mapping.madvise(mmap.MADV_DONTNEED)
