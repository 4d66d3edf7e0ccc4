"""What a conversation set out to do, what it did and what it left open, in its own words.

They are found by where they stand: in a title, a plan's heading, a recap's sections, and the
start, the list and the end of the replies that close a turn.
"""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from ..records import Message
from ..text.prose import own_sentences
from .outline import Block, announces, asks, outline, substance, unlinked

TELLING = 4  # the substance of a sentence that says something alone
LONGEST_LEAD = 70  # characters, of the line above a list
FULL_REPORT = 60  # more substance than this makes a reply no better
FADING = 0.9  # what a step is worth for each that came after it, unless it is the first
WORK_DONE = 2  # how much more a report counts after files were changed

_ASIDE = ("title", "commit")

# Claude Code asks for its recap under fixed headings.
_RECAP_SECTION = r"(?ms)^[#* ]*\d+\. [* ]*{}[^\n:]*:?[* ]*(.*?)(?=^[#* ]*\d+\. |\n\n\S|\Z)"
_PARTICULAR = re.compile(r"`|\d")
_IN_BRACKETS = re.compile(r"[(（][^()（）]*[)）][.。]?")  # a remark in passing
_LONE_WORD = re.compile(r"[!-~]+")  # a command, a path or an id
_PLAN_TITLE = re.compile(r"(?m)^# +(?:\w+[:：] *)?(.+)")


@dataclass(slots=True)
class Step:
    """A request, with the turns that followed until the next one."""

    request: str
    report: list[str] = field(default_factory=list)  # the best reply's lead, then its points
    merit: float = 0.0


@dataclass(frozen=True, slots=True)
class Progress:
    goal: str
    steps: list[Step]  # those with a report, in order
    latest: str  # how the last reply begins, unless it is a step's report
    open: str
    unanswered: str  # the last request, if the conversation ends on it


def progress(messages: Sequence[Message], changes: Sequence[float] = ()) -> Progress:
    """`changes` are the times at which files were changed."""
    said = [one for one in messages if one.kind not in _ASIDE and one.author != "other"]
    steps = [Step("")]
    report: list[str] = []
    since = -math.inf
    for message, following in zip(said, [*said[1:], None], strict=False):
        if request := _request(message):
            steps.append(Step(request))
        elif message.kind == "recap" and len(steps) == 1:
            steps = [_recapped_step(message)]
        elif message.kind == "reply" and (following is None or following.role == "user"):
            report = _report(outline(message.text))
            merit = min(substance(" ".join(report)), FULL_REPORT)
            merit *= WORK_DONE if any(since < time <= message.time for time in changes) else 1
            if report and merit >= steps[-1].merit:
                steps[-1].report, steps[-1].merit = report, merit
            since = message.time
    opening = steps[0].request if steps[0].report or len(steps) == 1 else steps[1].request
    goal = _heading(messages) or opening or title(messages)
    answered = [one for one in said if one.role == "assistant"]
    left = _open(answered[-1]) if answered else ""
    latest = report[0] if report and not any(step.report is report for step in steps) else ""
    for age, step in enumerate(reversed(steps)):
        step.report = [
            text for text in step.report if text.rstrip(".。") not in left
        ] or step.report
        step.merit *= 1 if step.request == opening else FADING**age
    unanswered = _request(said[-1]) if said else ""
    left = "" if unanswered or any(step.report == [left] for step in steps) else left
    return Progress(goal, [step for step in steps if step.report], latest, left, unanswered)


def title(messages: Sequence[Message]) -> str:
    said = (one for one in messages if one.author != "other")
    prompts = (one.text.partition("\n")[0] for one in messages if one.role == "user")
    return _heading(messages) or next(filter(None, map(_request, said)), "") or next(prompts, "")


def _heading(messages: Sequence[Message]) -> str:
    """The latest title, else that of the first plan, else the subject of the first commit."""
    titles = [one.text for one in messages if one.kind == "title"]
    plans = [_plan_title(one) for one in messages if one.kind == "plan"]
    commits = [one.text.partition("\n")[0] for one in messages if one.kind == "commit"]
    return next(filter(None, titles[-1:] + plans + commits), "")


def _plan_title(message: Message) -> str:
    title = _PLAN_TITLE.search(message.text[:300])
    return title[1] if title else ""


def _request(message: Message) -> str:
    """The start of a prompt, from its first sentence that names something."""
    if message.role != "user" or message.kind == "answer":
        return ""
    said = [sentence.text for sentence in own_sentences(unlinked(message.text))[:4]]
    telling = [text for text in said if _tells(text) and not _LONE_WORD.fullmatch(text)]
    enough = 1 if telling and substance(telling[0]) >= 2 * TELLING else 2
    return _plan_title(message) or " ".join(telling[:enough])


def _report(blocks: list[Block]) -> list[str]:
    """The opening statements of a reply, then the first sentence of each of its points."""
    if not blocks or (len(blocks) == 1 and announces(blocks[0].text)):
        return []  # the turn was cut off as the assistant reached for a tool
    opening = blocks[0].sentences if blocks[0].kind == "paragraph" else []
    found = [text for text in opening[:3] if _tells(text) and not announces(text)]
    subject = ""  # a heading, or a line that only names what the lines below it are about
    for block, below in zip(blocks, [*blocks[1:], None], strict=True):
        first = "".join(block.sentences[:1])
        if opening and block is blocks[0]:
            subject = opening[-1].rstrip(":：") if _introduces(opening[-1], below) else ""
        elif block.kind == "heading" or announces(first):
            is_named = block.kind != "paragraph" and substance(first) > 1
            is_named = is_named or _introduces(first, below)
            subject = first.rstrip(":：") if is_named else ""
        elif substance(first) >= TELLING and (subject or block.kind != "detail"):
            found.append(f"{subject}: {first}" if subject else first)
            subject = ""
    found = [text for text in found if not asks(text) and not _IN_BRACKETS.fullmatch(text)]
    return found if substance(" ".join(found)) >= TELLING else []


def _introduces(sentence: str, below: Block | None) -> bool:
    """It says more than "Here is what changed:", and the list below may need it."""
    opens_list = announces(sentence) and below is not None and below.kind == "item"
    return opens_list and len(sentence) <= LONGEST_LEAD and substance(sentence) >= TELLING


def _tells(sentence: str) -> bool:
    """More than a cheer: it is long enough, or holds a name or a number."""
    return substance(sentence) + bool(_PARTICULAR.search(sentence)) >= TELLING - 1


def _open(last: Message) -> str:
    """What the assistant's last words end on."""
    if last.kind == "recap":
        return "".join(_section(last, "Optional Next Step")[:1])
    blocks = outline(last.text)
    ending = blocks[-1].sentences if blocks and blocks[-1].kind == "paragraph" else []
    if questions := [text for text in ending if asks(text) and substance(text) >= TELLING - 1]:
        return questions[0]
    if len(blocks) == 1 and announces(blocks[0].text):
        return " ".join(ending[-2:]).rstrip(":：")
    if blocks and not ending:
        return _last_list(blocks)
    later = ending[1:][-1:] if len(blocks) == 1 else ending[:1] + ending[1:][-1:]
    return " ".join(one for one in later if substance(one) >= TELLING - 1 and not announces(one))


def _last_list(blocks: list[Block]) -> str:
    """With the line above it, unless it is the report itself, with no more than a line before."""
    above = [at for at, block in enumerate(blocks) if block.kind in ("heading", "paragraph")]
    if not above or (above[-1] == 0 and len(blocks[0].sentences) < 3):
        return ""
    name = "".join(blocks[above[-1]].sentences[-1:]).rstrip(":：")
    points = [block.text.rstrip(".。") for block in blocks[above[-1] :] if block.kind == "item"]
    return f"{name}: {'; '.join(points[:3])}" if points and substance(name) <= TELLING else ""


def _recapped_step(recap: Message) -> Step:
    request = "".join(_section(recap, "Primary Request")[:1])
    return Step(request, _section(recap, "Current Work"), FULL_REPORT)


def _section(recap: Message, heading: str) -> list[str]:
    section = re.search(_RECAP_SECTION.format(heading), recap.text)
    said = [text for block in outline(section[1]) for text in block.sentences] if section else []
    return [text for text in said if substance(text) >= TELLING]
