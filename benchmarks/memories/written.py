"""Our own examples, which are fitted on, and sets, which never are."""

from pathlib import Path

EXAMPLES = Path(__file__).parent / "examples"
SETS = Path(__file__).parent / "sets"


def rows(file: Path, separator: str = "\t") -> list[list[str]]:
    lines = file.read_text("utf-8").splitlines()
    return [line.split(separator) for line in lines if line and not line.startswith("#")]
