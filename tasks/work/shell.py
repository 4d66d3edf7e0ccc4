"""Reading a command line, without running it."""

import re
from collections.abc import Sequence
from pathlib import PurePosixPath

LONGEST_COMMAND = 400

Step = list[str]  # the words of one command, pipeline or loop

_HERE_DOCUMENT = re.compile(
    r"""<<-? ?\\?(['"]?)(\w+)\1([^\n]*)\n?(?:(.*?)^[ \t]*\2$|(.*))""", re.S | re.M
)
_QUOTED = re.compile(r"""'[^']*'?|"(?:\\.|[^"\\])*"?|\\.""", re.DOTALL)
_WORD = rf"(?:{_QUOTED.pattern}|[<>]&|&>|[^\s;|&])+"
_TOKEN = re.compile(rf"(?<!\S)#[^\n]*|{_WORD}|&&|\|\||[;|&\n]", re.DOTALL)
_ENDS_A_STEP = ("&&", "||", ";", "&", "\n")
_OPENS_A_BLOCK, _CLOSES_A_BLOCK = ("for", "while", "until", "if"), ("done", "fi")
_PLUMBING = re.compile(r"\d?>&\d|\d?> ?/dev/null")
_ASSIGNMENT = re.compile(r"\w+=")

# Programs and sub-commands that change nothing, so that running one mends nothing.
_LOOKS = re.compile(
    r"""(ls|cat|head|tail|grep|rg|find|fd|wc|nl|echo|printf|pwd|which|type|file|stat|tree|diff|jq
    |awk|ps|pgrep|lsof|sleep|date|true|test|cd|sed(?!.*\s-i)
    |git\s(-C\s\S+\s)?(status|diff|log|show|branch|blame|grep|ls-\w+|rev-\w+|remote)
    |gh\s(api|\w+\s(view|list|checks|diff|watch))|.*\s--(help|version))(\s|$)""",
    re.VERBOSE,
)
# What destroys work or data, runs what it fetches, or switches a safeguard off.
_DESTRUCTIVE = re.compile(
    r"""(?<![\w.-])(rm|rmdir|unlink|shred|truncate|dd|mkfs[.\w]*|wipefs|dropdb|kill|pkill|killall
        |shutdown|reboot|sudo|rimraf|Remove-Item)\s
    |(?<![\w-])(--?delete|--no-verify|--force-reset|--accept-data-loss|rmtree)\b
    |\bgit\s[^;&|\n]*?\b(reset\s[^;&|\n]*--hard|clean\s|restore\s(?!--staged)|filter-(branch|repo)
        |checkout\s([^;&|\n]*\s)?(--|\.|-f|--force|--theirs|--ours)(\s|`|$)|stash\s(drop|clear)
        |switch\s[^;&|\n]*(-f\b|--force|--discard)|(?-i:branch\s[^;&|\n]*-D)|worktree\sremove
        |rebase\s--skip
        |push\s([^;&|\n]*\s)?(-\w*[fd]\b|--force|--mirror|[+:]\w))
    |\b(drop\s+(table|database|schema)|delete\s+from|flushall|flushdb)\b
    |\b(docker|podman|kubectl|helm|terraform|pulumi|aws|gcloud|az|gh)\b[^;&|\n]*
        \s(rmi|prune|delete[\w-]*|destroy|uninstall|down\s[^;&|\n]*(-v|--volumes))\b
    |\b(db|migrate|database)[:\s](reset|drop|fresh|wipe)\b|\bmanage\.py\s(flush|reset_db)
    |\bch(mod|own)\s(-R|777)|>\s*/dev/(sd|nvme|disk)|\b(curl|wget)\b[^\n]*\|\s*\w*sh\b""",
    re.VERBOSE | re.IGNORECASE,
)


def without_documents(line: str) -> str:
    """A here-document is the content of a file, a script or a message."""
    return _HERE_DOCUMENT.sub(r"<<\2\3 …", line)


def documents(line: str) -> list[str]:
    return [found[4] or found[5] or "" for found in _HERE_DOCUMENT.finditer(line)]


def abridged(line: str) -> str:
    """What the record keeps of a command line."""
    line = without_documents(line).strip()
    return line if len(line) <= LONGEST_COMMAND else line[: LONGEST_COMMAND - 1] + "…"


def steps(line: str) -> list[Step]:
    """Their words are quoted as they were typed."""
    found: list[Step] = [[]]
    depth, begins = 0, True
    for token in _TOKEN.findall(line.replace("\\\n", " ")):
        if begins:
            depth += (token in _OPENS_A_BLOCK) - (token in _CLOSES_A_BLOCK)
        bare = "" if token.startswith("#") else _QUOTED.sub("", token)
        depth += bare.count("(") - bare.count(")")
        begins = token in (*_ENDS_A_STEP, "|", "do", "then", "else")
        if token in _ENDS_A_STEP and depth <= 0:
            found.append([])
        elif not token.startswith("#") and not _PLUMBING.fullmatch(token):
            found[-1].append(";" if token == "\n" else token)
    return [words for words in found if words]


def joined(steps: Sequence[Step]) -> str:
    return " && ".join(" ".join(words) for words in steps).replace(" ; ", "; ")


def words_of(line: str) -> set[str]:
    return {word for step in steps(line) for word in step}


def program(words: Step) -> str:
    name = next((word for word in words if not _ASSIGNMENT.match(word)), "")
    return PurePosixPath(name).name


def only_looks(words: Step) -> bool:
    rest = [word for word in words if not _ASSIGNMENT.match(word)]
    return not rest or bool(_LOOKS.match(line := " ".join(rest)) and not is_destructive(line))


def is_destructive(text: str) -> bool:
    """Whether such a command stands anywhere in the text, be it quoted or within prose."""
    return bool(_DESTRUCTIVE.search(text))
