import os
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from benchmarks.forking import QuickHome
from benchmarks.harness import CACHE
from claude_mem.client.config import Config
from claude_mem.tasks.models.cache import prepare
from claude_mem.tasks.models.serving import Embedder

MODELS = CACHE / "claude-mem/models"


@pytest.fixture(scope="session")
def models():
    """The real models, downloaded and exported on the first run."""
    names = {"embedder": Config().embedding_model, "reranker": Config().reranker_model}
    with ThreadPoolExecutor() as pool:
        list(pool.map(lambda purpose: prepare(purpose, names[purpose], MODELS), names))


@pytest.fixture(scope="session")
def embedder(models):
    return Embedder(Config().embedding_model, MODELS)


@pytest.fixture
def home(models):
    """A scratch HOME. Its daemon starts with the first request."""
    with QuickHome() as home:
        yield home


@pytest.fixture
def other_home(models):
    with QuickHome() as home:
        yield home


@pytest.fixture
def app(home):
    """A project's folder."""
    return home.project()


@pytest.fixture(scope="session")
def data():
    default = Path(__file__).parents[2] / "shared" / "data"
    folder = Path(os.environ.get("CLAUDE_MEM_TEST_DATA", default))
    if not folder.is_dir():
        pytest.skip("the real transcripts are not here; CLAUDE_MEM_TEST_DATA names their folder")
    return folder
