"""Tells a secret from the placeholders, code and ordinary words that stand in the same places."""

import re
from itertools import pairwise

_PLACEHOLDER = re.compile(
    r"\[?redacted|\$[{(]|\$[a-z_]+$|\$env:|%\w+%$|%[s(]|\{.*\}$|\{\{|<.*>$|<[a-z_ -]+$|\[.*\]$"
    r"|[\W_x]*$|[\w-]{0,12}(?:\.\.\.|…|\*\*\*|xxxx)|your[\W_a-z]*$|[a-z_-]+[_-]here$",
    re.IGNORECASE,
)
_CODE = re.compile(
    r"[A-Za-z_][\w.:?>-]*[(\[<](?:$|[A-Za-z_\"'()\[\]*&{]|\d+[)\]])"  # a call or an index
    r"|[&*!@$]?[A-Za-z_]+(?:(?:\??\.|::|->)[A-Za-z_]+\d{0,2})+$"  # a member or a file name
    r"|[A-Z]+\d?(?:_[A-Z]+\d{0,3})+$|_*[a-z]+(?:_[a-z]+)+$|[a-z]+(?:[A-Z][a-z]+)+$"  # a variable
    r"|(?:~|\.{1,2})?/[a-z.][\w.-]*(?:/|$)|[A-Z]:\\|\w+://|--?[a-z-]+$"  # a path or a flag
    r"|[&*]+[a-z]+$"  # a pointer
)
_TERM = re.compile(
    r"(?:sha|md|aes|rsa|utf|base|argon|pbkdf|oauth|ed|[hre]s|u?int|[uif]|v|x)-?\d[\d.]*(?:id|-\w+)?$"
    r"|\d{1,3}(?:[-+]|-\w+)?$|[\w.+-]+@[a-z-]+\.[a-z.]+$",
    re.IGNORECASE,
)
_UUID = re.compile(r"[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}$", re.IGNORECASE)
_WORDS = """
    a an the this that these those it its my our your their his her one none null nil undefined
    true false yes no not on off and or if in at to of for from with by as is are was be via per
    str string text bytes bool boolean int number any object varchar char secretstr optional
    new await self var let const function lambda env os type input field form value same
    password passwd pass pwd passphrase secret token key hash user username name email login
    wrong right correct incorrect invalid valid empty blank unset set reset sent kept known unknown
    weak strong long short simple good bad fine ok okay safe unsafe secure insecure random unique
    plain plaintext cleartext clear public private hidden shown given written taken lost stolen
    forgotten gone there here below above elsewhere inside now too still also never always only
    just again what where which how why when something anything nothing different default old
    mandatory necessary present absent case-sensitive sensitive temporary stale current read
    bcrypt scrypt argon vault keychain keyring prompt stdin auth policy out up down enough
"""
_NOT_A_VALUE = frozenset(_WORDS.split())
_PLAIN_WORDS = re.compile(r"(?:[A-Za-z]++|[-/'*_()?,:| ]|[^\0-\x7f])++!?")
_INFLECTED = re.compile(r"[a-z-]{2,}(?:ed|ing|ly|[ai]ble|tion|less|ive|ous)$")


def is_literal(value: str) -> bool:
    """For a place where only a credential can stand, such as after the colon in a URL."""
    return not _PLACEHOLDER.match(value) and value.lower() not in ("password", "pass", "token")


def is_password(value: str) -> bool:
    """For a value that is plainly given as a password, where even a word can be one."""
    word = value.lower()
    return (
        len(value) >= 4
        and is_literal(value)
        and word not in _NOT_A_VALUE
        and not (_CODE.match(value) or _TERM.match(value) or _INFLECTED.match(word))
    )


def is_odd(value: str) -> bool:
    """For a value in running text, which has to differ from a word to be a password."""
    return is_password(value) and (is_random(value) or not _PLAIN_WORDS.fullmatch(value))


def is_token(value: str) -> bool:
    """For a value that is given as a key or a token. Those words name much that is no secret."""
    return is_password(value) and (
        is_random(value)
        or (
            len(value) >= 8 and bool(re.search(r"\d", value)) and bool(re.search("[A-Za-z]", value))
        )
    )


def is_random(value: str) -> bool:
    """Whether it changes between digits, upper and lower case more often than names do."""
    if len(value) < 16 or not is_literal(value):
        return False
    kinds = ["d" if c.isdigit() else "u" if c.isupper() else "l" for c in value if c.isalnum()]
    changes = sum(a != b and (a, b) != ("u", "l") for a, b in pairwise(kinds))
    return changes >= len(kinds) * 0.21 > 0 and not re.search(
        r"[/.][a-z]{3,}[/.]|\.[a-z]{1,5}$", value
    )


def is_random_and_no_id(value: str) -> bool:
    """For a value that is merely near such a word, where hashes and UUIDs are common."""
    return is_random(value) and not (
        _UUID.search(value) or re.fullmatch(r"(?:sha\d+[:-].*|[\da-f]{40}|[\da-f]{64})", value)
    )
