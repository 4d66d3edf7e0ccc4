"""The exported embedder against sentence-transformers."""

import random
from statistics import mean, median

import torch

from benchmarks.harness import CACHE
from benchmarks.speed.measuring import row, seconds
from claude_mem.client.config import Config
from claude_mem.tasks.models.cache import identity
from claude_mem.tasks.models.exported import spare_cores
from claude_mem.tasks.models.reference import Reference
from claude_mem.tasks.models.serving import Embedder
from claude_mem.tasks.models.tokenizer import load_tokenizer


def measure(passages: list[str]) -> None:
    name, cache = Config().embedding_model, CACHE / "claude-mem/models"
    torch.set_num_threads(spare_cores())
    ours, reference = Embedder(name, cache), Reference("embedder", name).model
    sample = random.Random(0).sample(passages, 640)
    agreement = mean((ours(sample[:64]) * reference.encode(sample[:64])).sum(axis=1).tolist())
    runs = [
        (seconds(lambda: reference.encode(sample)), seconds(lambda: ours(sample))) for _ in range(3)
    ]
    theirs, own = map(median, zip(*runs, strict=True))
    row(
        "Passages embedded a second",
        f"{theirs / own:.2f}x ({len(sample) / own:.0f} a second; mean cosine {agreement:.3f})",
    )
    tokenize = load_tokenizer(cache / identity(name), 10_000)
    same = sum(
        tokenize(text)["input_ids"][0].tolist() == reference.tokenizer.encode(text)
        for text in passages
    )
    row("Passages with the reference's token ids", f"{same:,} of {len(passages):,}")
