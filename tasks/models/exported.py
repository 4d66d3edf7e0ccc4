"""A model in the cache folder, served by onnxruntime."""

import json
import os
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Literal

import numpy as np
import onnxruntime

from ..records import Vector
from .table import WORDS_FILE, WordTable
from .tokenizer import load_tokenizer

Purpose = Literal["embedder", "reranker"]

GRAPH_FILE = "model.onnx"
TRIMMED_FILE = "trimmed.onnx"  # the one that is served; it has no weights of its own
MANIFEST_FILE = "manifest.json"


@dataclass(frozen=True)
class Manifest:
    """What the export found. A model that failed the check is served by the reference."""

    passed: bool
    agreement: float
    token_limit: int
    query_prefix: str = ""
    document_prefix: str = ""

    @classmethod
    def read(cls, folder: Path) -> "Manifest":
        return cls(**json.loads((folder / MANIFEST_FILE).read_text(encoding="utf-8")))

    def write(self, folder: Path) -> None:
        (folder / MANIFEST_FILE).write_text(json.dumps(asdict(self)), encoding="utf-8")


def download_folder(folder: Path) -> Path:
    """Ours to delete. It is beside the export, so that an export which starts anew keeps it."""
    return folder.with_name(f"{folder.name}.download")


def spare_cores() -> int:
    """Leave the user a core."""
    return min(4, max(1, (os.cpu_count() or 1) - 1))


def open_graph(
    file: Path, threads: int, given: dict[str, onnxruntime.OrtValue] | None = None
) -> onnxruntime.InferenceSession:
    """The `given` weights are used in place, and have to outlive the session."""
    options = onnxruntime.SessionOptions()
    for name, weights in (given or {}).items():
        options.add_initializer(name, weights)
    options.intra_op_num_threads = threads
    options.enable_cpu_mem_arena = False  # it would keep the longest text's memory for good
    options.log_severity_level = 3
    options.add_session_config_entry("session.force_spinning_stop", "1")
    return onnxruntime.InferenceSession(str(file), options, providers=["CPUExecutionProvider"])


class Exported:
    """Runs one text at a time.

    Activations are quantized over the whole input, so in a batch a text's vector would depend
    on its neighbours. Alone it is always the same, and nothing is spent on padding.
    """

    def __init__(self, graph: Path, token_limit: int, threads: int) -> None:
        self._given = {}
        if (graph.parent / WORDS_FILE).exists():
            table = WordTable(graph.parent)
            self._given[table.name] = onnxruntime.OrtValue.ortvalue_from_numpy(table.codes)
        self._session = open_graph(graph, threads, self._given)
        self._input_names = [node.name for node in self._session.get_inputs()]
        self._tokenize = load_tokenizer(graph.parent, token_limit)

    def __call__(self, text: str, pair: str | None = None) -> Vector:
        inputs = self._tokenize(text, pair)
        (output,) = self._session.run(None, {name: inputs[name] for name in self._input_names})
        return np.asarray(output[0], np.float32)
