"""Memory for programs that call a model themselves."""

import contextlib
import os
import re
import uuid
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any, Literal

from .connection import request
from .errors import MemError
from .protocol import Json

MemoryType = Literal["decision", "preference", "fact", "warning", "summary"]


@dataclass(frozen=True)
class Item:
    """A memory, or a passage of a conversation."""

    id: str
    kind: Literal["memory", "passage"]
    type: str
    text: str
    status: str
    scope: str
    session: str | None
    time: datetime
    tags: tuple[str, ...] = ()
    score: float | None = None


@dataclass(frozen=True)
class Commit:
    hash: str | None  # None if git did not print it
    message: str


@dataclass(frozen=True)
class Session:
    """A past conversation, with the files that it changed and the commits that it made."""

    id: str
    assistant: str
    scope: str
    branch: str | None
    start: datetime
    end: datetime
    title: str
    files: tuple[str, ...]
    commits: tuple[Commit, ...]


@dataclass
class Exchange:
    """One request to a model: `context` is for its system prompt, and `reply` is yours to set."""

    context: str
    reply: str | None = None


class Memory:
    """One conversation in the project of `cwd`. Methods start the daemon, and raise MemError."""

    def __init__(self, cwd: str | os.PathLike[str] = ".", session: str | None = None) -> None:
        self.cwd = os.path.abspath(os.path.expanduser(cwd))
        self.session = session or str(uuid.uuid4())

    def context(self, prompt: str | None = None, *, brief: bool = True) -> str:
        """The block for a system prompt: the project's brief, and what bears on `prompt`."""
        replies = [self._context(None)] if brief else []
        replies += [self._context(prompt)] if prompt else []
        # One frame for both, with no item twice.
        frame, entries = ("", ""), dict[str, str]()
        for reply in (one for one in replies if one["text"]):
            inside, _, closing = reply["text"].rpartition("\n")
            opening, *lines = re.split(r"\n(?=- \[)", inside)
            entries |= {hit["id"]: line for hit, line in zip(reply["hits"], lines, strict=True)}
            frame = opening, closing
        return "\n".join([frame[0], *entries.values(), frame[1]]) if entries else ""

    def record(self, prompt: str | None, reply: str | None = None) -> None:
        """Store one exchange of this conversation."""
        self._ask("record", session=self.session, prompt=prompt, reply=reply)

    @contextlib.contextmanager
    def exchange(self, prompt: str) -> Iterator[Exchange]:
        """Recall before a request and record after it. If the block raises, no reply is kept."""
        turn = Exchange(self.context(prompt))
        try:
            yield turn
        except BaseException:
            with contextlib.suppress(MemError):  # the caller's own error matters more
                self.record(prompt)
            raise
        self.record(prompt, turn.reply)

    def search(
        self,
        query: str,
        k: int = 5,
        *,
        scope: str | None = None,
        all: bool = False,
        type: MemoryType | None = None,
        tags: Sequence[str] = (),
        since: str | None = None,
        until: str | None = None,
        fast: bool = False,
    ) -> list[Item]:
        """The best hits first, from this project and the global memories."""
        filters = {"type": type, "tags": tags, "since": since, "until": until}
        reply = self._ask("search", query=query, k=k, scope=scope, all=all, fast=fast, **filters)
        return [_item(hit) for hit in reply["hits"]]

    def remember(
        self,
        text: str,
        *,
        type: MemoryType | None = None,
        tags: Sequence[str] = (),
        key: str | None = None,
        scope: str | None = None,
        expires: str | None = None,
    ) -> Item:
        """Store a memory, in this project unless `scope` names another place."""
        details = {"type": type, "tags": tags, "key": key, "scope": scope, "expires": expires}
        return _item(self._ask("remember", text=text, **details))

    def get(self, key: str, *, scope: str | None = None) -> Item | None:
        """The memory that has a key: this project's, else the global one."""
        try:
            return _item(self._ask("get", key=key, scope=scope))
        except MemError as error:
            if error.code == "not_found":
                return None
            raise

    def sessions(
        self,
        *,
        since: str | None = None,
        until: str | None = None,
        file: str | None = None,
        branch: str | None = None,
        all: bool = False,
        limit: int = 50,
    ) -> list[Session]:
        """This project's conversations, the newest first. A `limit` of 0 gives them all."""
        filters = {"since": since, "until": until, "file": file, "branch": branch}
        reply = self._ask("sessions", all=all, limit=limit, **filters)
        return [_session(one) for one in reply["sessions"]]

    def handoff(self, session: str | None = None) -> str:
        """Where the work of a conversation stands; by default, of the latest but this one."""
        return str(self._ask("handoff", session=session, asking=self.session)["text"])

    def _context(self, prompt: str | None) -> Json:
        # A system prompt is rebuilt for every request, so what was given may be given again.
        return self._ask("context", prompt=prompt, session=self.session, repeat=True)

    def _ask(self, op: str, **fields: Any) -> Json:
        return request(op, cwd=self.cwd, **fields)


def _session(reply: Json) -> Session:
    return Session(
        **{name: reply[name] for name in ("id", "assistant", "scope", "branch", "title")},
        start=datetime.fromisoformat(reply["start"]),
        end=datetime.fromisoformat(reply["end"]),
        files=tuple(reply["files"]),
        commits=tuple(Commit(one["hash"], one["message"]) for one in reply["commits"]),
    )


def _item(reply: Json) -> Item:
    plain = ("id", "kind", "type", "text", "status", "scope", "session")
    return Item(
        **{name: reply[name] for name in plain},
        time=datetime.fromisoformat(reply["time"]),
        tags=tuple(reply.get("tags", ())),
        score=reply.get("score"),
    )
