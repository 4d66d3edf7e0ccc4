"""A model as sentence-transformers runs it. Importing this module imports torch."""

from typing import Any

import numpy as np
import torch
from sentence_transformers import CrossEncoder, SentenceTransformer

from ..records import Vector
from .exported import Purpose


class Reference:
    def __init__(self, purpose: Purpose, name: str, *, offline: bool) -> None:
        load = SentenceTransformer if purpose == "embedder" else CrossEncoder
        self.model: Any = load(
            name, device="cpu", local_files_only=offline, model_kwargs={"dtype": torch.float32}
        )

    def __call__(self, text: str, pair: str | None = None) -> Vector:
        if pair is None:
            output = self.model.encode(text, prompt="", show_progress_bar=False)
        else:
            output = self.model.predict(
                [(text, pair)], activation_fn=torch.nn.Identity(), show_progress_bar=False
            )
        return np.asarray(output, np.float32)
