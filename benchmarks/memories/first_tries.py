"""The last step of a fit: make the network surer of what a new user types first.

Those sentences are few, and training leaves it in doubt about them. Only the output that says
whether a sentence lasts is moved, by least squares, and other sentences are held where they are.
"""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import onnx
from onnx.numpy_helper import from_array, to_array
from onnxruntime import InferenceSession
from sklearn.linear_model import Ridge

from benchmarks.memories.material import Example
from benchmarks.memories.teaching import Course
from claude_mem.tasks.models.classifier import LASTS
from claude_mem.tasks.models.words import Words

SURE = 4.5  # log odds
WEIGHT = 2  # of a first try, against a sentence that is held
PENALTY = 10
LARGEST_CODE = 63  # in seven bits


def sharpen(file: Path, course: Course, words: Words) -> None:
    model = onnx.load(file)
    tries = course.first_tries()
    tried = {one.text.lower().rstrip(".。") for one in tries}
    held = [
        one
        for one in course.one_pass()
        if one.later is None and one.text.lower().rstrip(".。") not in tried
    ]
    odds, features = _read(model, tries + held, words)
    sign = np.array([1 if one.lasts else -1 for one in tries] + [0] * len(held))
    shortfall = sign * np.maximum(SURE - sign * odds, 0)
    ridge = Ridge(PENALTY, fit_intercept=False).fit(features, shortfall, np.where(sign, WEIGHT, 1))
    _add_to_output(model, ridge.coef_)
    onnx.save(model, file)


def _read(
    model: onnx.ModelProto, examples: Sequence[Example], words: Words
) -> tuple[np.ndarray, np.ndarray]:
    """The odds of each, and what the last layer computed them from."""
    opened = onnx.ModelProto()
    opened.CopyFrom(model)
    *_, pooling = (node for node in model.graph.node if node.op_type == "Concat")
    opened.graph.output.add(name=pooling.output[0])
    session = InferenceSession(opened.SerializeToString())
    outputs = [
        session.run(None, {"words": vectors[None], "sides": sides[None]})
        for vectors, sides in (words(one.text) for one in examples)
    ]
    scores, features = map(np.concatenate, zip(*outputs, strict=True))
    return scores[:, LASTS], features.astype(np.float64)


def _add_to_output(model: onnx.ModelProto, change: np.ndarray) -> None:
    tensors = {one.name: one for one in model.graph.initializer}
    stored = [tensors[f"heads.weight_Transposed_{part}"] for part in ("quantized", "scale")]
    codes, scales = (to_array(one).copy() for one in stored)
    weights = codes[:, LASTS] * scales[LASTS] + change
    scales[LASTS] = abs(weights).max() / LARGEST_CODE
    codes[:, LASTS] = (weights / scales[LASTS]).round()
    for tensor, values in zip(stored, (codes, scales), strict=True):
        tensor.CopyFrom(from_array(values, tensor.name))
