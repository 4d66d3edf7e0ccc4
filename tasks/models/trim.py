"""Make an export quicker to run and to open. Its results stay the same.

Runs as a child process, since importing onnx would double the time that the daemon takes to start:
python -m claude_mem.tasks.models.trim FOLDER
"""

import contextlib
import json
import shutil
import sys
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import onnx
from onnx.external_data_helper import ExternalDataInfo

from . import unigram
from .exported import GRAPH_FILE, TRIMMED_FILE, Exported, Manifest
from .table import WORDS_FILE

# As long as a text gets, so that a mask which only hides what is far away shows.
PROBE = "Rows are written one at a time, so a large export never sits in memory. " * 40
_TABLE = "word_embeddings.weight_"


def trim(folder: Path) -> None:
    if (folder / unigram.MODEL_FILE).exists() and not (folder / unigram.RULES_FILE).exists():
        unigram.write_table(folder)  # release 1.0 made this export
    model = onnx.load(folder / GRAPH_FILE, load_external_data=False)
    _locate_words(model.graph, folder)
    draft, limit = folder / "draft.onnx", Manifest.read(folder).token_limit
    expected, is_same = Exported(folder / GRAPH_FILE, limit, threads=1)(PROBE), False
    with contextlib.suppress(Exception):  # another architecture is served as it is
        drop_padding(model.graph)
        draft.write_bytes(model.SerializeToString())
        is_same = np.allclose(Exported(draft, limit, threads=1)(PROBE), expected, atol=1e-5)
    if not is_same:
        shutil.copyfile(folder / GRAPH_FILE, draft)
    draft.replace(folder / TRIMMED_FILE)


def _locate_words(graph: onnx.GraphProto, folder: Path) -> None:
    """Note where the word vectors are."""
    parts = {part.name.partition(_TABLE)[2]: part for part in graph.initializer}
    if table := parts.get("quantized"):
        stored = ExternalDataInfo(table)
        layout = {
            "name": table.name,
            "file": stored.location,
            "offset": stored.offset or 0,
            "type": onnx.helper.tensor_dtype_to_np_dtype(table.data_type).name,
            "shape": list(table.dims),
            "scale": onnx.numpy_helper.to_array(parts["scale"], str(folder)).tolist(),
            "zero": onnx.numpy_helper.to_array(parts["zero_point"], str(folder)).tolist(),
        }
        (folder / WORDS_FILE).write_text(json.dumps(layout), encoding="utf-8")


def drop_padding(graph: onnx.GraphProto) -> None:
    """Attention masks out padding, and guards against a row that is all padding.

    That is a quarter of the work, and a text that runs alone has none.
    """
    maker = {name: node for node in graph.node for name in node.output}
    for node in graph.node:
        first = maker.get(node.input[0]) if node.input else None
        if first and (first.op_type, node.op_type) == ("Add", "Softmax"):
            node.input[0] = first.input[0]
        elif first and (first.op_type, node.op_type) == ("IsNaN", "Where"):
            node.op_type = "Identity"
            del node.input[:2]
    needed = {output.name for output in graph.output}
    for number, node in reversed(list(enumerate(graph.node))):
        if needed.isdisjoint(node.output):
            del graph.node[number]
        else:
            needed.update(_inputs(node))


def _inputs(node: onnx.NodeProto) -> Iterator[str]:
    yield from node.input
    for attribute in node.attribute:
        for inner in attribute.g.node:
            yield from _inputs(inner)


if __name__ == "__main__":
    trim(Path(sys.argv[1]))
