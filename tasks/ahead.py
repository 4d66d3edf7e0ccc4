"""The half of capture that needs no database: reading a transcript, and admitting its texts.

Runs as a child process, which answers each request on the socket that is its stdin:
python -m claude_mem.tasks.ahead
"""

from collections.abc import Iterator
from dataclasses import replace
from multiprocessing.connection import Connection
from pathlib import Path

from .admit import admit
from .formats import read_transcript
from .records import Action, Chunk, Event, Message, Outcome, Session
from .work.shell import without_documents

Admitted = dict[str, str | None]  # what `admit` makes of each text


def read(path: str, cursor: str | None, forbidden: tuple[str, ...]) -> tuple[Chunk, Admitted]:
    chunk = read_transcript(Path(path), cursor)
    same: dict[Session, Session] = {}  # so that each is pickled once
    events = [(same.setdefault(session, session), event) for session, event in chunk.events]
    texts = {text for _, event in events for text in _texts(event)}
    return replace(chunk, events=events), {text: admit(text, forbidden) for text in texts}


def _texts(event: Event) -> Iterator[str]:
    """Most of what capture will ask about. It admits any other text itself."""
    match event:
        case Message(text=text) | Outcome(failed=True, output=text):
            yield text
        case Action(kind="command", target=target):
            yield without_documents(target)


if __name__ == "__main__":
    daemon = Connection(0)
    while True:
        request = daemon.recv()  # the daemon's end ends us, with EOFError
        try:
            answer = request and read(*request)
        except Exception:  # capture then reads the file itself, and reports the error
            answer = None
        daemon.send(answer)
