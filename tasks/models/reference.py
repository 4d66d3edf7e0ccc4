"""A model as sentence-transformers runs it. Importing this module imports torch."""

from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import torch
from sentence_transformers import CrossEncoder, SentenceTransformer
from transformers.utils.hub import cached_file

from ..records import Vector
from .exported import Purpose


class Reference:
    def __init__(
        self, purpose: Purpose, name: str, folder: Path | None = None, *, offline: bool = False
    ) -> None:
        """From the user's Hugging Face cache if it is whole there, or else by way of the folder."""
        load = partial(
            SentenceTransformer if purpose == "embedder" else CrossEncoder,
            name,
            device="cpu",
            model_kwargs={"dtype": torch.float32},
        )
        try:
            self.model: Any = load(local_files_only=True)
            _require_whole(purpose, self.model.tokenizer)
        except (OSError, ValueError):
            self.model = load(
                cache_folder=str(folder) if folder else None, local_files_only=offline
            )

    def __call__(self, text: str, pair: str | None = None) -> Vector:
        if pair is None:
            output = self.model.encode(text, prompt="", show_progress_bar=False)
        else:
            output = self.model.predict(
                [(text, pair)], activation_fn=torch.nn.Identity(), show_progress_bar=False
            )
        return np.asarray(output, np.float32)


def _require_whole(purpose: Purpose, tokenizer: Any) -> None:
    """Another program may have fetched only some files, and the library makes up the others."""
    if len(tokenizer) <= len(tokenizer.all_special_ids):
        raise OSError("the vocabulary is missing")
    if purpose == "embedder":
        cached_file(tokenizer.name_or_path, "modules.json", local_files_only=True)  # its pooling
