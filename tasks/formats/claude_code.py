"""Claude Code: ~/.claude/projects/<project>/<session>.jsonl, one content block a line."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from ..clean import inside, is_settings_command, public, split_prompt
from ..records import FRAME_TAG, PASTED, Action, Author, Message, Outcome, TakenBack
from .fields import Record, mapping, mappings, name, prose, string, strings
from .reader import TURN, ActionKind, Reader

INTERRUPT = "[Request interrupted by user"
_REJECTION = "The user doesn't want to proceed"
_CORRECTION = "the user said:\n"
PLAN = "Implement the following plan:"
_RECAP = "This session is being continued from a previous conversation"
_RECAP_HEADER = re.compile(rf"\A(?:.*?^(?:Summary:|<summary>)$|{_RECAP}[^\n]*)", re.DOTALL | re.M)
_FOOTER = re.compile(
    r"\n+(?:If you need specific details from before (?:exiting plan mode|compaction)"
    r"|If this plan can be broken down into multiple independent tasks"
    r"|(?:Please c|C)ontinue the conversation from where|</summary>)"
)
_ERRORS = ("API Error:", "No response requested.", "(no content)")
_TOOLS: dict[str, ActionKind] = {
    "Bash": "command",
    "PowerShell": "command",
    "Read": "read",
    "NotebookRead": "read",
    "Edit": "change",
    "MultiEdit": "change",
    "NotebookEdit": "change",
    "Write": "change",
}
# The client's words in place of a result.
_NOT_RUN = re.compile(
    r"The user doesn't want to|<tool_use_error>(?!Blocked: sleep)"
    r"|(?:Exit code \d+\n)?\[Request interrupted"
    r"|Claude requested permissions|Permission (?:to use|for this)|PreToolUse:"
    r"|This (?:Bash )?command (?:requires approval|contains multiple operations)"
    r"|[^\n]{0,300} was blocked\. For security"
)
_IN_BACKGROUND = "Command running in background"
_TITLES = {"ai-title": "aiTitle", "custom-title": "customTitle", "summary": "summary"}
_BOOKKEEPING = re.compile(
    r"summary|[a-z]+-title|agent-name|last-prompt|queue-operation|progress|file-history-.*"
    r"|api-request.*|relocated|worktree-state|pr-link"
)
_BRANCHES_KEPT, _TIPS_KEPT = 3, 8

_FRAME = FRAME_TAG.encode()
_NOISE = re.compile(
    rb'"type": ?"(tool_result|tool_use|thinking|progress|attachment|file-history-snapshot'
    rb'|api-request[a-z-]*|queue-operation)"'
)
_FAILED = re.compile(rb'"is_error": ?true')
_PARENT = re.compile(rb'"parentUuid": ?"([^"]*)"')


@dataclass
class ClaudeCode(Reader):
    client = "claude-code"

    hosted: bool = False  # an app that people type into drives the client
    named: bool = False  # the user chose the title
    title_waits: bool = False  # it came before we knew the conversation's folder
    # The branches last taken back: the offset of each `start`, its `ids` and last records (`tips`).
    abandoned: list[Record] = field(default_factory=list)

    @staticmethod
    def recognises(record: Record) -> bool:
        return "type" in record and (
            "parentUuid" in record
            or (record["type"] in ("user", "assistant") and "message" in record)
        )

    @staticmethod
    def is_bookkeeping(record: Record) -> bool:
        """Whether a record is of those that the client also writes where nothing is said."""
        return bool(_BOOKKEEPING.fullmatch(string(record.get("type")))) or (
            {"type", "sessionId"} <= record.keys()
            and all(text.isascii() and " " not in text for text in strings(record))
        )

    def is_noise(self, line: bytes) -> bool:
        noise = _NOISE.search(line)
        if not noise or self.cwd is None or self.unfinished:
            return False
        parent = _PARENT.search(line) if self.abandoned else None
        if parent and self._branch_of(parent[1].decode(errors="replace")):
            return False
        match noise[1]:
            case b"tool_result":
                said = b'"answers"' in line or b"the user said:" in line or _FRAME in line
                return not (said or self.awaits(line) or _FAILED.search(line))
            case b"tool_use" | b"thinking":
                return b'"text"' not in line and b'"tool_use"' not in line
            case b"attachment":
                return b'"queued_command"' not in line and _FRAME not in line
        return True

    def read(self, record: Record) -> None:
        kind = string(record.get("type"))
        if record.get("isSidechain"):
            return
        self._follow_abandoned(record)
        if kind in ("user", "assistant", "attachment", "system"):
            self._read_place(record)
        if kind == "user":
            self._read_user(record)
        elif kind == "assistant":
            self._read_assistant(record)
        elif kind == "attachment":
            self._read_attachment(record)
        elif record.get("subtype") == "compact_boundary":
            self.compact()
        elif kind == "relocated" and self.session:
            self.move(record.get("relocatedCwd"))
        elif kind in _TITLES:
            self._read_title(record)
        elif kind != "system" and "parentUuid" in record and not self.is_bookkeeping(record):
            self.missed = True
        if self.title_waits and self.trail:
            self.title_waits = False
            for earlier in self.source.look_back('-title"'):
                self._read_title(earlier)

    def _read_place(self, record: Record) -> None:
        session = name(record.get("sessionId")) or self.session or self.source.session_id()
        if session != self.session:  # older versions resume by copying another session's lines
            self.title_waits |= not self.session
            self.session, self.cwd, self.prompt_cwd = session, None, None
            self.trail, self.calls, self.abandoned = {}, {}, []
            self.last_said = self.last_pasted = self.last_title = 0
        self.cwd = self.cwd or name(record.get("cwd")) or None
        if branch := name(record.get("gitBranch")):
            self.branch = None if branch == "HEAD" else branch
        self.note_time(record.get("timestamp"))

    def _read_title(self, record: Record) -> None:
        kind = string(record.get("type"))
        # A summary can be of another conversation, and names it by its last record.
        ours = kind != "summary" or name(record.get("leafUuid")) in self.trail
        if kind in _TITLES and ours and not self.title_waits:
            self.named |= kind == "custom-title"
            if kind == "custom-title" or not self.named:
                self.title(string(record.get(_TITLES[kind])))

    def _read_assistant(self, record: Record) -> None:
        self.unfinished = ""
        message = mapping(record.get("message"))
        if message.get("model") == "<synthetic>" or record.get("isApiErrorMessage"):
            return
        text, blocks = prose(message.get("content")), mappings(message.get("content"))
        calls = [block for block in blocks if block.get("type") == "tool_use"]
        plans = [mapping(c.get("input")) for c in calls if c.get("name") == "ExitPlanMode"]
        plan = "\n\n".join(string(each.get("plan") or each.get("summary")) for each in plans)
        if plan:
            self.say(self._id(record), "plan", f"{text}\n\n{plan}")
        elif text and not text.startswith(_ERRORS):
            finished = bool(calls or message.get("stop_reason"))
            self.say(self._id(record), "reply", text, finished=finished)
        self.missed |= not (text or calls or any("thinking" in block for block in blocks))
        for call in calls:
            if kind := _TOOLS.get(string(call.get("name"))):
                given = mapping(call.get("input"))
                target = given.get("command") or given.get("file_path", given.get("notebook_path"))
                self.act(self.call_id(call.get("id")), kind, target, record.get("cwd"))

    def _read_attachment(self, record: Record) -> None:
        attachment = mapping(record.get("attachment"))
        kind = attachment.get("type")
        if kind == "queued_command":
            if attachment.get("commandMode", "prompt") == "prompt" and _is_human(attachment):
                self.author = self._author(record | attachment)
                self.say(self._id(record), "prompt", _typed(prose(attachment.get("prompt"))))
        elif kind in ("hook_additional_context", "hook_success"):
            self.recall(attachment.get("content"))

    def _read_user(self, record: Record) -> None:
        content = mapping(record.get("message")).get("content")
        text = prose(content)
        # The other marker, "… for tool use]", follows prose that was finished.
        if text.startswith(f"{INTERRUPT}]") and record.get("parentUuid") in (
            self.unfinished,
            None,
        ):
            self.interrupt()
        self.unfinished = ""
        results = [block for block in mappings(content) if block.get("type") == "tool_result"]
        if results:
            self._read_results(record, results)
        elif text.startswith(INTERRUPT):
            self._read_prompt(record, public(text).partition("]")[2])
        elif text.startswith(PLAN) or record.get("planContent"):
            self.say(self._id(record), "plan", plan_in(text))
        elif text.startswith(_RECAP) or record.get("isCompactSummary"):
            recap = _FOOTER.split(_RECAP_HEADER.sub("", public(text)))[0]
            self.recap(name(record.get("uuid")) or f"{self.session}:recap-{self.offset}", recap)
        else:
            self.missed |= content is None
            self._read_prompt(record, text)

    def _read_prompt(self, record: Record, text: str) -> None:
        self.recall(text)
        self.hosted |= text.lstrip().startswith("<system_instruction")
        if not _is_human(record) or not any(split_prompt(typed := _typed(text))):
            return
        id, parent = self._id(record), name(record.get("parentUuid"))
        if parent and id not in self.trail and id + PASTED not in self.trail:
            self._abandon(parent)
            self.start_turn(parent)
        if folder := name(record.get("cwd")):
            self.prompt_cwd = None if folder == self.cwd else folder
        self.author = self._author(record)
        self.say(id, "prompt", typed)

    def _author(self, record: Record) -> Author:
        entry = string(record.get("entrypoint"))
        headless = entry in ("sdk-cli", "mcp", "claude-code-github-action") or (
            entry.startswith("sdk-") and not self.hosted
        )
        vouched = mapping(record.get("origin")).get("kind") == "human"
        return "script" if headless and not vouched else "person"

    def _read_results(self, record: Record, results: list[Record]) -> None:
        outputs = [prose(result.get("content")) for result in results]
        self.recall(outputs)
        details, corrections = mapping(record.get("toolUseResult")), []
        for output, result in zip(outputs, results, strict=True):
            id, failed = self.call_id(result.get("tool_use_id")), result.get("is_error") is True
            unended = details.get("interrupted") or details.get("backgroundTaskId")
            if unended or output.startswith(_IN_BACKGROUND) or (failed and _NOT_RUN.match(output)):
                self.cancel(id)
            else:
                self.end(id, output, failed=failed)
            if output.startswith(_REJECTION) and result.get("is_error", True):
                corrections.append(public(output).partition(_CORRECTION)[2])
        if any(corrections):
            self.say(self._id(record), "correction", "\n\n".join(dict.fromkeys(corrections)))
        elif answers := mapping(details.get("answers")):
            self.answer(self._id(record), ((q, prose(a)) for q, a in answers.items()))

    def _id(self, record: Record) -> str:
        return name(record.get("uuid")) or self.next_id()

    # A second prompt in the same place is a rewind, until the first one's branch goes on: then
    # there were two windows on the conversation.

    def _abandon(self, parent: str) -> None:
        if (start := self.trail.get(TURN + parent)) is None:
            return
        uuids: dict[str, bool] = {}
        events = self.replay(self._descendants(start, uuids))
        actions = [event.id for _, event in events if isinstance(event, Action)]
        said = [id for id in self.trail if id.removesuffix(PASTED) in uuids]
        self.take_back([*said, *actions, *(TURN + key for key in (parent, *uuids))])
        tips = [*[id for id, main in uuids.items() if main][-_TIPS_KEPT:], *list(uuids)[-1:]]
        branch = {"start": start, "ids": said, "tips": tips}
        self.abandoned = [*self.abandoned, branch][-_BRANCHES_KEPT:]

    def _descendants(self, start: int, uuids: dict[str, bool]) -> Iterator[tuple[int, Record]]:
        """The record at `start` and its branch. Notes each id, and whether it is no noise."""
        for offset, record in self.source.between(start, self.offset):
            parent = name(record.get("parentUuid") or record.get("logicalParentUuid"))
            if not uuids or not parent or parent in uuids:
                if id := name(record.get("uuid")):
                    uuids[id] = record.get("type") != "progress"
                yield offset, record

    def _branch_of(self, parent: str) -> Record | None:
        return next((branch for branch in self.abandoned if parent in branch["tips"]), None)

    def _follow_abandoned(self, record: Record) -> None:
        branch = self._branch_of(name(record.get("parentUuid"))) if self.abandoned else None
        id = name(record.get("uuid"))
        if not branch or not id or id in branch["tips"]:
            return
        typed = record.get("type") == "user" and _is_human(record)
        text = prose(mapping(record.get("message")).get("content"))
        if record.get("type") == "assistant" or (typed and any(split_prompt(_typed(text)))):
            self.abandoned.remove(branch)
            self._restore(branch)
        else:
            branch["tips"] = [*branch["tips"], id][-2 * _TIPS_KEPT :]

    def _restore(self, branch: Record) -> None:
        wanted = True  # not the turns that had been rewound within the branch
        for session, event in self.replay(self._descendants(branch["start"], {})):
            if isinstance(event, Message) and event.kind == "prompt":
                wanted = event.id in branch["ids"]
            if isinstance(event, Message) and event.id in branch["ids"]:
                self.trail[event.id] = branch["start"]
                self.events.append((session, event))
            elif wanted and isinstance(event, Action | Outcome | TakenBack):
                self.events.append((session, event))


def _is_human(record: Record) -> bool:
    return not (
        record.get("isMeta")
        or record.get("promptSource") == "system"
        or mapping(record.get("origin")).get("kind", "human") != "human"
    )


def _typed(text: str) -> str:
    """A prompt, with a slash command as it was typed."""
    if not text.lstrip().startswith(("<command-name>", "<command-message>")):
        return text
    command = inside("command-name", text).strip().removeprefix("/")
    arguments = inside("command-args", text).strip()
    if command.startswith("memd:"):  # our plugin's, whose name would get into the memory
        return arguments
    typed = f"/{command} {arguments}".rstrip()
    return "" if not command or is_settings_command(typed) else typed


def plan_in(prompt: str) -> str:
    """The model's plan, which the client sends back as if the user had typed it."""
    return _FOOTER.split(public(prompt).removeprefix(PLAN))[0]
