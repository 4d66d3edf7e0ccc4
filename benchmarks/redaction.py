"""Both errors of redaction: misses on made-up secrets, and false hits on other text.

    python -m benchmarks.redaction DATA

The lines are model-written. The patterns were tuned on redaction.txt and on the histories.
redaction_unseen.txt was written without sight of them and is never read or tuned on, so it gives
counts alone, and is the one to quote.
"""

import argparse
import random
import re
import string
import time
from collections.abc import Iterator
from pathlib import Path

from benchmarks.redaction_words import readable_histories, texts
from claude_mem.tasks.formats import is_transcript, read_to_end
from claude_mem.tasks.records import Message
from claude_mem.tasks.redact import redact, secret_spans

DRAWS = 20  # secrets drawn for each line

# One example a line: secrets, an empty line, and look-alikes. ⏎ is a line break. ‹kind length› is
# drawn: mixed letters and digits, hex, upper case, base64, digits, a chosen password or a word.
TUNING = Path(__file__).with_name("redaction.txt")
UNSEEN = Path(__file__).with_name("redaction_unseen.txt")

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


def filled(line: str, rng: random.Random) -> tuple[str, list[str]]:
    """A line's text, and what was drawn for its slots."""
    drawn = [draw(*slot, rng) for slot in _SLOT.findall(line)]
    pending = iter(drawn)
    return _SLOT.sub(lambda _: next(pending), line).replace("⏎", "\n"), drawn


def is_missed(line: str, rng: random.Random) -> bool:
    """A secret is missed if any six characters of it in a row are left."""
    text, secrets = filled(line, rng)
    left = redact(text)
    return any(s[at : at + 6] in left for s in secrets for at in range(max(1, len(s) - 5)))


def is_changed(line: str, rng: random.Random) -> bool:
    text, _ = filled(line, rng)
    return redact(text) != text


def report_errors(title: str, path: Path, show_lines: bool) -> None:
    batches = path.read_text(encoding="utf-8").split("\n\n")
    errors = {"secrets missed": is_missed, "look-alikes changed": is_changed}
    for batch, (error, happens) in zip(batches, errors.items(), strict=True):
        rng, lines = random.Random(0), batch.strip("\n").split("\n")
        counts = [sum(happens(line, rng) for _ in range(DRAWS)) for line in lines]
        wrong, total = sum(counts), len(lines) * DRAWS
        print(f"{title}: {wrong} of {total} {error} ({wrong / total:.1%}), in {len(lines)} lines")
        for line, count in zip(lines, counts, strict=True):
            if count and show_lines:
                print(f"  {count:2}/{DRAWS}  {line}")


def messages(folder: Path) -> Iterator[str]:
    for path in filter(is_transcript, sorted(folder.rglob("*"))):
        for chunk in read_to_end(path):
            yield from (event.text for _, event in chunk.events if isinstance(event, Message))


def report_hits(title: str, texts: list[str]) -> None:
    """These were published without their secrets, so every hit counts as false."""
    began = time.process_time()
    hits = sum(bool(secret_spans(text)) for text in texts)
    seconds, size = time.process_time() - began, sum(map(len, texts))
    print(f"{title}: {hits} of {len(texts):,} changed ({size:,} characters in {seconds:.1f} s)")


def main() -> None:
    parser = argparse.ArgumentParser(description="Measures both errors of redaction.")
    parser.add_argument("data", type=Path, help="the folder that holds transcripts/ and histories/")
    data = parser.parse_args().data
    if not (data / "transcripts").is_dir():
        parser.error(f"{data / 'transcripts'} is not a folder")
    report_errors("Tuning set", TUNING, show_lines=True)
    report_errors("Unseen set", UNSEEN, show_lines=False)
    report_hits("Messages of transcripts", list(messages(data / "transcripts")))
    lived = {text for history in readable_histories(data) for text in texts(history)}
    report_hits("Messages, commands and errors of histories", list(lived))


if __name__ == "__main__":
    main()
