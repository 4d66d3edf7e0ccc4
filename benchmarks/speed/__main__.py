"""Every figure of speed and memory, on Linux. All the parts take about a quarter of an hour.

python -m benchmarks.speed DATA [--only PART ...] [--against COMMAND]
"""

import argparse
import os
from pathlib import Path

from benchmarks.harness import COMMAND, Home
from benchmarks.speed import capturing, everyday, large, replaying, reranking
from benchmarks.speed.measuring import row

PARTS = ["everyday", "replay", "backfill", "growth", "idle", "reranking", "large", "embedding"]


def main(data: Path, parts: list[str], commands: list[str]) -> None:
    row("Load at the start", f"{os.getloadavg()[0]:.1f} on {os.cpu_count()} cores")
    if "backfill" in parts:
        capturing.backfill(data, commands)
    if "replay" in parts:
        replaying.measure(data)
    if "growth" in parts:
        capturing.ten_times(data)
        capturing.one_more_turn()
    if "idle" in parts:
        capturing.idle_cpu()
    if "reranking" in parts:
        reranking.measure(data, commands)
    if not {"everyday", "large", "embedding"} & set(parts):
        return
    with Home() as home:
        questions = everyday.questions_in(home, data)
        if "everyday" in parts:
            everyday.measure(home, data, questions)
        texts, vectors = large.real_passages(home)
    if "large" in parts:
        with Home() as home:
            large.measure(home, texts, vectors, questions)
    if "embedding" in parts:
        from benchmarks.speed import embedding  # last: with torch, starting a process is slower

        embedding.measure(texts)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--only", nargs="+", choices=PARTS, default=PARTS)
    parser.add_argument("--against", nargs=1, default=[], help="the claude-mem of another release")
    given = parser.parse_args()
    main(given.data, given.only, [COMMAND, *given.against])
