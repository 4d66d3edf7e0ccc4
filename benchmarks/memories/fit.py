"""Fit the classifier and its calibration: python -m benchmarks.memories.fit DATA FOLDER

The network first learns without some projects. Their prompts then calibrate it and give the
figures that are printed, and the last, gentler passes take them in. FOLDER keeps the progress, so
a run that was cut short goes on where it stopped.
"""

import argparse
import copy
import json
import random
from pathlib import Path

import torch

from benchmarks.harness import CACHE
from benchmarks.memories import labelled
from benchmarks.memories.calibration import phrase_weights, sign_weights
from benchmarks.memories.first_tries import sharpen
from benchmarks.memories.material import is_left_out, written_sentences
from benchmarks.memories.network import Network, export, train
from benchmarks.memories.teaching import Course
from claude_mem.tasks.extract import judge
from claude_mem.tasks.models.cache import prepare
from claude_mem.tasks.models.classifier import BASE_MODEL, WEIGHTS, Classifier
from claude_mem.tasks.models.words import Words

MODELS = CACHE / "claude-mem/models"
LEFT_OUT = ("lock_code_manager", "skill-forge", "session-bridge", "cc-backend")
FIRST_PASSES, MORE_PASSES, LAST_PASSES = 4, 8, 5
BACK = 0.4
LAST_RATE, LAST_SHARE = 0.25, 0.15


def fit(data: Path, folder: Path, share: float | None) -> None:
    random.seed(0)
    torch.manual_seed(0)
    folder.mkdir(parents=True, exist_ok=True)
    words = Words(prepare("embedder", BASE_MODEL, MODELS))
    prompts, network = labelled.for_fitting(data), Network()
    left_out = [prompt for prompt in prompts if prompt.project.endswith(LEFT_OUT)]
    others = [prompt for prompt in prompts if not prompt.project.endswith(LEFT_OUT)]
    course = Course(others, share or 1)
    train(network, course, words, FIRST_PASSES, 0.8, folder / "first.pt")
    early = copy.deepcopy(network)
    train(network, course, words, MORE_PASSES, 1, folder / "more.pt")
    # Pairs need the long training, and sentences overfit in it. Weights in between do well at both.
    for late, then in zip(network.parameters(), early.parameters(), strict=True):
        late.data.lerp_(then.data, BACK)
    export(network, words, weights := folder / "left_out.onnx")
    written = list(filter(is_left_out, written_sentences()))
    signs = sign_weights(left_out, written, phrase_weights(others), Classifier(MODELS, weights))
    if share is None:
        course = Course(prompts, LAST_SHARE)
        train(network, course, words, LAST_PASSES, LAST_RATE, folder / "last.pt")
        export(network, words, WEIGHTS)
        sharpen(WEIGHTS, course, words)
        calibration = {"signs": signs, "phrases": phrase_weights(prompts)}
        judge.CALIBRATION_FILE.write_text(json.dumps(calibration) + "\n")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("folder", type=Path)
    parser.add_argument(
        "--share", type=float, help="only measure, with this share of the written examples"
    )
    fit(**vars(parser.parse_args()))
