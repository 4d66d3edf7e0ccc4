"""Fit the classifier and its calibration: python -m benchmarks.memories.fit DATA

The network first learns without some projects. Their prompts then calibrate it and give the
figures that are printed, and the last, gentler passes take them in.
"""

import argparse
import json
import random
import tempfile
from pathlib import Path

import torch

from benchmarks.harness import CACHE
from benchmarks.memories import labelled
from benchmarks.memories.calibration import phrase_weights, sign_weights
from benchmarks.memories.first_tries import sharpen
from benchmarks.memories.network import Network, export, train, weights_in
from benchmarks.memories.teaching import Course, is_left_out, written_sentences
from claude_mem.tasks.extract import judge
from claude_mem.tasks.models.cache import prepare
from claude_mem.tasks.models.classifier import BASE_MODEL, WEIGHTS, Classifier
from claude_mem.tasks.models.words import Words

MODELS = CACHE / "claude-mem/models"
LEFT_OUT = ("lock_code_manager", "skill-forge", "session-bridge", "cc-backend")
PASSES, LAST_PASSES = 4, 3
LAST_RATE = 0.7


def fit(data: Path, share: float | None, further: int | None, checkpoint: Path | None) -> None:
    random.seed(0)
    torch.manual_seed(0)
    words = Words(prepare("embedder", BASE_MODEL, MODELS))
    prompts, network = labelled.for_fitting(data), Network()

    def finish(passes: int, checkpoint: Path | None = None) -> None:
        train(network, Course(prompts), words, passes, LAST_RATE, checkpoint)
        export(network, words, WEIGHTS)
        sharpen(WEIGHTS, Course(prompts), words)

    if further:
        network.take(weights_in(WEIGHTS))
        return finish(further, checkpoint)
    left_out = [prompt for prompt in prompts if prompt.project.endswith(LEFT_OUT)]
    others = [prompt for prompt in prompts if not prompt.project.endswith(LEFT_OUT)]
    train(network, Course(others, share or 1), words, PASSES)
    with tempfile.TemporaryDirectory() as scratch:
        export(network, words, weights := Path(scratch, WEIGHTS.name))
        written = list(filter(is_left_out, written_sentences()))
        signs = sign_weights(left_out, written, phrase_weights(others), Classifier(MODELS, weights))
    if share is None:
        finish(LAST_PASSES)
        calibration = {"signs": signs, "phrases": phrase_weights(prompts)}
        judge.CALIBRATION_FILE.write_text(json.dumps(calibration) + "\n")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    how = parser.add_mutually_exclusive_group()
    how.add_argument(
        "--share", type=float, help="only measure, with this share of the written examples"
    )
    how.add_argument("--further", type=int, metavar="PASSES", help="go on from the shipped weights")
    parser.add_argument(
        "--checkpoint",
        type=Path,
        metavar="FILE",
        help="with --further, save progress there, and resume from it if it exists",
    )
    fit(**vars(parser.parse_args()))
