"""Both errors of redaction: misses on made-up secrets, and false hits on real transcripts.

    python -m benchmarks.redaction DATA

The secrets are model-written. The patterns were tuned on the first batch. The second was
written afterwards and is never tuned on, so it is the one to quote.
"""

import argparse
import random
import re
import string
from collections.abc import Iterator
from pathlib import Path

from claude_mem.tasks.formats import is_transcript, read_transcript
from claude_mem.tasks.records import Message
from claude_mem.tasks.redact import redact, secret_spans

DRAWS = 20  # secrets drawn for each line

# One example a line, the two batches parted by an empty line. ‹kind length› is a drawn secret:
# mixed letters and digits, hex, upper case, base64, digits, a chosen password or a plain word.
EXAMPLES = Path(__file__).with_name("redaction.txt")

_ALPHABETS = {
    "mixed": string.ascii_letters + string.digits,
    "hex": "0123456789abcdef",
    "upper": string.ascii_uppercase + string.digits,
    "base64": string.ascii_letters + string.digits + "+/",
    "digits": string.digits,
}
_WORDS = ("walrus", "tangerine", "copperpot", "bluebird", "marzipan", "lantern", "otter")
_SLOT = re.compile(r"‹(\w+) ?(\d*)›")


def draw(kind: str, length: str, rng: random.Random) -> str:
    if kind in _ALPHABETS:
        return "".join(rng.choices(_ALPHABETS[kind], k=int(length)))
    word, other = rng.sample(_WORDS, 2)
    if kind == "word":
        return word
    number, symbol = rng.randrange(10, 3000), rng.choice("!@#$%*_-")
    return rng.choice(
        [
            f"{word}{number}",
            f"{word.title()}{symbol}{number}",
            f"{word.title()}{number}{symbol}",
            f"{word}-{other}-{number}",
            draw("mixed", "14", rng),
        ]
    )


def is_missed(line: str, rng: random.Random) -> bool:
    """A secret is missed if any six characters of it in a row are left."""
    secrets = [draw(*slot, rng) for slot in _SLOT.findall(line)]
    pending = iter(secrets)
    left = redact(_SLOT.sub(lambda _: next(pending), line))
    return any(s[at : at + 6] in left for s in secrets for at in range(max(1, len(s) - 5)))


def report_misses(title: str, batch: str) -> None:
    rng = random.Random(0)
    lines = batch.strip("\n").splitlines()
    misses = {line: sum(is_missed(line, rng) for _ in range(DRAWS)) for line in lines}
    missed, total = sum(misses.values()), len(lines) * DRAWS
    print(f"{title}: {missed} of {total} secrets missed ({missed / total:.1%})")
    for line, count in misses.items():
        if count:
            print(f"  {count:2}/{DRAWS}  {line}")


def messages(folder: Path) -> Iterator[str]:
    for path in filter(is_transcript, sorted(folder.rglob("*"))):
        cursor, more = None, True
        while more:
            chunk = read_transcript(path, cursor)
            cursor, more = chunk.cursor, chunk.more
            yield from (event.text for _, event in chunk.events if isinstance(event, Message))


def report_hits(folder: Path) -> None:
    """The transcripts were published without their secrets, so every hit counts as false."""
    texts = list(messages(folder))
    hits = [(text, start) for text in texts for start in dict(secret_spans(text))]
    size = sum(map(len, texts))
    print(f"Real transcripts: {len(hits)} hits in {len(texts):,} messages ({size:,} characters)")
    for text, start in hits:
        print(f"  after {text[max(0, start - 40) : start]!r}")


def main() -> None:
    parser = argparse.ArgumentParser(description="Measures both errors of redaction.")
    parser.add_argument("data", type=Path, help="the folder that holds transcripts/")
    transcripts = parser.parse_args().data / "transcripts"
    if not transcripts.is_dir():
        parser.error(f"{transcripts} is not a folder")
    tuning, held_out = EXAMPLES.read_text(encoding="utf-8").split("\n\n")
    report_misses("Tuning batch", tuning)
    report_misses("Held-out batch", held_out)
    report_hits(transcripts)


if __name__ == "__main__":
    main()
