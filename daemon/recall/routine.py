"""What has no substance: acknowledgements, routine errands, machine notices and narration."""

import re

from ...tasks.clean import clean_prompt
from ...tasks.text.sentences import sentences
from ...tasks.text.terms import terms
from ..store.items import Item, Passage
from .query import Query

_SLASH_COMMAND = re.compile(r"/[\w:-]+(?:\s|$)")
_NOTICE = re.compile(r"\[Request interrupted|This session is being continued|Stop hook feedback:")
_NARRATION = re.compile(
    r"^(?:Now,? |First,? )?(?:let me|let's|I['’]ll|I will|讓我|让我|我来|我先)", re.IGNORECASE
)
_POINTS_BACK = re.compile(
    r"\b(?:that|this|it|those|these|them|thing)\b|那|这|這|它|刚才", re.IGNORECASE
)
# A prompt made of these alone names nothing to look up.
_ROUTINE = frozenset(
    terms(
        "go going ahead continue proceed next keep carry resume try retry redo undo revert stop "
        "wait done finish finished sure yep yup nope fine good great nice cool perfect awesome "
        "excellent thx ty lgtm hi hello hey bye sounds looks look seems works work worked right "
        "correct wrong exactly agreed agree approved alright hmm oh ah well lot job today "
        "run rerun test tests commit push pull merge rebase pr branch main master build lint fix "
        "check verify review apply make create open update change changes implement plan step "
        "start everything one two first second third last option rest remaining still back "
        "show see tell explain help think want need use way code file files issue error "
        "a b c 1 2 3 4 5 y n "
        "好 行 对 嗯 哦 继续 接着 做 下一步 开始 再 试试 重试 再来 一次 停 等等 完成 没问题 "
        "不错 辛苦 你好 收到 同意 确认 提交 推送 推 合并 跑 运行 执行 测试 修复 修改 改 检查 "
        "看看 代码 来 去 说 下 上"
    )
)
# These say that something was talked about, and not what.
_TALK = frozenset(terms("settle decide discuss talk say thing stuff 之前 上次 当时 决定 讨论 事情"))


def typed_text(prompt: str) -> str:
    """What the person wrote; nothing for a slash command or a machine's turn."""
    text = prompt.lstrip()
    return "" if _SLASH_COMMAND.match(text) or _NOTICE.match(text) else clean_prompt(text)


def subject_terms(query: Query) -> list[str]:
    """Chinese pairs are judged by their characters, as most straddle two words."""
    return [
        term
        for term in query.terms
        if term not in _ROUTINE
        and (term.isascii() or any(one not in _ROUTINE for one in terms(term) if len(one) == 1))
    ]


def is_vague(query: Query) -> bool:
    """It points at something said before, and hardly names it."""
    named = sum(query.terms[term] for term in subject_terms(query))
    return query.looks_back and named <= 3 and bool(_POINTS_BACK.search(query.text))


def names_a_subject(query: Query) -> bool:
    return any(
        term not in _TALK and (term.isascii() or len(term) == 1) for term in subject_terms(query)
    )


def says_something(item: Item, query: Query) -> bool:
    """Not a bare question, the same prompt again, or an assistant saying what it is about to do."""
    if item.type == "summary":  # it retells what is found in full
        return "summary" in query.types
    if item.memory or len(item.text) > 300:
        return True
    statements = [
        piece
        for piece in sentences(item.text)
        if not piece.endswith(("?", "？"))
        and not (item.role == "assistant" and _NARRATION.search(piece))
    ]
    said = set(terms(" ".join(statements))) - _ROUTINE
    return (
        len(said) >= (8 if isinstance(item, Passage) and item.interim else 2)
        and not said <= query.terms.keys()
    )
