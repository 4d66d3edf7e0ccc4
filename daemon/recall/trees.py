"""Running boosted trees, with each feature's share of the result."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Any

# A leaf is [value]. Any other node is [value, feature, threshold, node at or below, node above],
# where the value is the mean of its leaves.
Tree = Sequence[Any]


def shares(trees: Sequence[Tree], features: Mapping[str, float]) -> dict[str, float]:
    """They add up to the trees' sum. Each step down a tree is credited to its feature."""
    parts: dict[str, float] = defaultdict(float)
    for node in trees:
        parts["base rate"] += node[0]
        while len(node) > 1:
            value, feature, threshold, below, above = node
            node = below if features.get(feature, 0) <= threshold else above
            parts[feature] += node[0] - value
    return parts
