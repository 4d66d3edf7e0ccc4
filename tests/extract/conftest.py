import pytest

from claude_mem.tasks.models.classifier import Classifier
from tests.conftest import MODELS


@pytest.fixture(scope="session")
def classifier(models):
    return Classifier(MODELS)
