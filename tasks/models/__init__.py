"""The embedder and the reranker: exported once, then served without torch."""

import os

# Before either library is imported: onnxruntime starts its uploader at once, and its
# `disable_telemetry_events` comes too late to stop that.
os.environ.update(
    ORT_DISABLE_TELEMETRY="1", HF_HUB_DISABLE_TELEMETRY="1", HF_HUB_DISABLE_PROGRESS_BARS="1"
)
