import pytest

from tests.formats.support import Capture


@pytest.fixture
def transcript(tmp_path):
    return Capture(tmp_path / "transcript.jsonl")
