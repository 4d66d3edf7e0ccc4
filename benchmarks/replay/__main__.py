"""Real projects' histories, lived again turn by turn through the daemon and its hooks.

python -m benchmarks.replay DATA
"""

import argparse
import json
import sys
import time
import tomllib
from collections.abc import Iterable
from dataclasses import asdict
from pathlib import Path

from benchmarks.harness import Home
from benchmarks.replay.driver import live
from benchmarks.replay.history import History, is_set_aside, names
from benchmarks.replay.measures import Replay, score, table, verdicts
from claude_mem.client.protocol import Json


def main() -> None:
    options = parse_options()
    replays = []
    for name in options.histories:
        began = time.monotonic()
        with Home() as home:
            home.configure(**dict(options.config))
            replays.append(live(History.load(options.data, name), home))
        print(f"{name}: {time.monotonic() - began:.0f} s", file=sys.stderr)
        if options.out and not is_set_aside(name):
            write_for_reading(replays[-1], options.out)
    print(table(score(replays)))


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.replay", description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds histories/")
    which = parser.add_mutually_exclusive_group()
    which.add_argument("--set", choices=("aside", "others"), help="the default is aside")
    which.add_argument(
        "--history", nargs="+", action="extend", metavar="NAME", help="a name, or its end"
    )
    parser.add_argument(
        "--out",
        type=Path,
        metavar="FOLDER",
        help="write the moments and memories there, except those of the set-aside histories",
    )
    parser.add_argument(
        "--config",
        nargs="+",
        action="extend",
        type=setting,
        default=[],
        metavar="KEY=VALUE",
        help="as in config.toml",
    )
    options = parser.parse_args()
    if not (known := names(options.data)):
        parser.error(f"{options.data / 'histories'} holds no history")
    if options.history:
        for end in options.history:
            if not any(name.endswith(end) for name in known):
                parser.error(f"no history is named {end}. There are: {', '.join(known)}")
        options.histories = [name for name in known if name.endswith(tuple(options.history))]
    else:
        aside = options.set != "others"
        options.histories = [name for name in known if is_set_aside(name) == aside]
    return options


def setting(text: str) -> tuple[str, object]:
    [pair] = tomllib.loads(text).items()
    return pair


def write_for_reading(replay: Replay, folder: Path) -> None:
    def write(kind: str, rows: Iterable[Json]) -> None:
        lines = "".join(json.dumps(row, ensure_ascii=False) + "\n" for row in rows)
        (folder / f"{replay.history}.{kind}.jsonl").write_text(lines, encoding="utf-8")

    folder.mkdir(parents=True, exist_ok=True)
    judged = zip(replay.moments, verdicts(replay), strict=True)
    write("moments", (asdict(moment) | {"verdict": verdict} for moment, verdict in judged))
    write("memories", replay.memories)


if __name__ == "__main__":
    main()
