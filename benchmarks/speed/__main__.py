"""Every figure of speed and memory, on Linux. It takes about a quarter of an hour.

python -m benchmarks.speed DATA
"""

import sys
from pathlib import Path

from benchmarks.harness import Home
from benchmarks.speed import capturing, everyday, large


def main(data: Path) -> None:
    with Home() as home:
        questions = everyday.measure(home, data)
        texts, vectors = large.real_passages(home)
    capturing.backfill(data)
    capturing.one_more_turn()
    capturing.idle_cpu()
    with Home() as home:
        large.measure(home, texts, vectors, questions)

    from benchmarks.speed import embedding  # last: with torch loaded, starting a process is slower

    embedding.measure(texts)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
