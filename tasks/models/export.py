"""Export a model to int8 ONNX and check it against the reference.

Runs as a child process, so that torch never enters the daemon:
python -m claude_mem.tasks.models.export PURPOSE NAME FOLDER
"""

import os
import shutil
import statistics
import sys
import tempfile
import threading
import traceback
from pathlib import Path
from typing import Any

import numpy as np
import torch
from onnxruntime.quantization import QuantType, quantize_dynamic

from . import unigram
from .exported import GRAPH_FILE, Exported, Manifest, Purpose, download_folder
from .reference import Reference
from .tokenizer import TOKENIZER_FILE, SentencePiece

LEAST_AGREEMENT = 0.97
TOKEN_LIMIT = 512
QUESTION = "Why do exports stream their rows?"
SAMPLES = [
    "ok",
    "We decided that exports are streamed, to keep memory low.",
    "图片导出格式统一用 WebP，因为体积更小。",
    "TypeError: cannot read properties of undefined (reading 'map') at src/app.tsx:42",
    "Die Datenbank läuft auf Port 5432; 資料庫不要直接改。",
    "Rows are written one at a time, so a large export never sits in memory. " * 9 + "Done.",
]


class Pipeline(torch.nn.Module):
    """All of a model's modules, pooling too, as one graph."""

    def __init__(self, model: Any, output: str) -> None:
        super().__init__()
        self.model, self.output = model, output

    def forward(self, input_ids: torch.Tensor, token_type_ids: torch.Tensor) -> Any:
        features = {"input_ids": input_ids, "attention_mask": torch.ones_like(input_ids)}
        if "token_type_ids" in self.model.tokenizer.model_input_names:
            features["token_type_ids"] = token_type_ids
        return self.model(features)[self.output]


def export(purpose: Purpose, name: str, folder: Path) -> None:
    reference = Reference(purpose, name, download_folder(folder))
    limit = min(reference.model.max_seq_length or TOKEN_LIMIT, TOKEN_LIMIT)
    try:
        _save_tokenizer(reference.model.tokenizer, folder, limit)
        agreement = _save_graph(purpose, reference, folder, limit)
    except Exception:  # not every architecture can be traced; the reference still serves it
        traceback.print_exc()
        agreement = 0.0
    prompts = reference.model.prompts if purpose == "embedder" else {}
    if agreement >= LEAST_AGREEMENT:
        shutil.rmtree(download_folder(folder), ignore_errors=True)
    Manifest(
        passed=agreement >= LEAST_AGREEMENT,
        agreement=agreement,
        token_limit=limit,
        query_prefix=prompts.get("query") or "",
        document_prefix=prompts.get("document") or prompts.get("passage") or "",
    ).write(folder)


def _save_tokenizer(tokenizer: Any, folder: Path, limit: int) -> None:
    pieces = Path(getattr(tokenizer, "vocab_file", None) or "")
    if pieces.suffix == ".model" and pieces.exists():
        shutil.copyfile(pieces, folder / unigram.MODEL_FILE)
        unigram.write_table(folder)
        light = SentencePiece(folder, limit)
        if all(light(text)["input_ids"][0].tolist() == tokenizer.encode(text) for text in SAMPLES):
            return
        for file in folder.iterdir():
            file.unlink()
    tokenizer.backend_tokenizer.save(str(folder / TOKENIZER_FILE))


def _save_graph(purpose: Purpose, reference: Reference, folder: Path, limit: int) -> float:
    output = "sentence_embedding" if purpose == "embedder" else "scores"
    ids = torch.tensor([reference.model.tokenizer.encode(QUESTION)])
    names = ["input_ids", "token_type_ids"]
    with tempfile.TemporaryDirectory(dir=folder) as scratch, torch.no_grad():
        full = f"{scratch}/float32.onnx"
        torch.onnx.export(
            Pipeline(reference.model, output).eval(),
            (ids, torch.zeros_like(ids)),
            full,
            input_names=names,
            dynamic_axes={name: {1: "tokens"} for name in names},
            opset_version=17,
            dynamo=False,
        )
        # Processors without VNNI overflow on eight bits, and pass with seven.
        for seven_bits in (False, True):
            (folder / f"{GRAPH_FILE}.data").unlink(missing_ok=True)
            quantize_dynamic(
                full,
                folder / GRAPH_FILE,
                per_channel=True,
                reduce_range=seven_bits,
                weight_type=QuantType.QInt8,
                use_external_data_format=True,  # mapped from disk: unused words cost no memory
            )
            exported = Exported(folder / GRAPH_FILE, limit, threads=1)
            agreement = _agreement(purpose, reference, exported)
            if agreement >= LEAST_AGREEMENT:
                break
    return agreement


def _agreement(purpose: Purpose, reference: Reference, exported: Exported) -> float:
    """The worst cosine between the two embeddings, or the correlation of the two scores."""
    if purpose == "embedder":
        pairs = [(reference(text), exported(text)) for text in SAMPLES]
        return min(float(a @ b / np.linalg.norm(a) / np.linalg.norm(b)) for a, b in pairs)
    scores = [[run(QUESTION, text).item() for text in SAMPLES] for run in (reference, exported)]
    return statistics.correlation(*scores)


def _exit_with_parent() -> None:
    os.read(0, 1)  # returns when the parent's end of the pipe closes
    os._exit(1)


if __name__ == "__main__":
    threading.Thread(target=_exit_with_parent, daemon=True).start()
    export("embedder" if sys.argv[1] == "embedder" else "reranker", sys.argv[2], Path(sys.argv[3]))
