from itertools import count

import pytest

from claude_mem.daemon.capture import ignore
from claude_mem.tasks.models.classifier import Classifier
from tests.conftest import MODELS
from tests.sync.machines import Machine


@pytest.fixture(scope="session")
def loaded(embedder):
    return embedder, Classifier(MODELS)


@pytest.fixture
def machine(tmp_path, loaded, monkeypatch):
    """Makes one. Unless it is given `folder=None`, it has the same folder as the others."""
    monkeypatch.setattr(ignore, "_faulty", set())  # other tests in this process leave some
    made, numbers = [], count()

    def make(**given):
        given.setdefault("folder", tmp_path / "linked")
        made.append(Machine(tmp_path / f"home{next(numbers)}", loaded, **given))
        return made[-1]

    yield make
    for one in made:
        one.stop()
