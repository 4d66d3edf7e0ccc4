"""Tells a secret from the placeholders, code and ordinary words that stand in the same places."""

import re
import string

_PLACEHOLDER = re.compile(
    r"\[?redacted|\$[{(]|\$[a-z_]+$|\$env:|%\w+%$|%[s(]|\{.*\}$|\{\{|<.*>$|<[a-z_ -]+$|\[.*\]$"
    r"|[\W_x]*$|[\w-]{0,12}(?:\.\.\.|…|\*\*\*|xxxx)|your[\W_a-z]*$|[a-z_-]+[_-]here$",
    re.IGNORECASE,
)
_CODE = re.compile(
    r"[A-Za-z_][\w.:?>-]*[(\[<](?:$|[A-Za-z_\"'()\[\]*&{]|\d+[)\]])"  # a call or an index
    r"|(?:[&*!@]|\$(?=\w+->))?[A-Za-z_]+"
    r"(?:(?:\??\.|::|->)[A-Za-z_]++(?:\d{1,2}(?:_[A-Z_]++)?)?)++$"  # a member or a file name
    r"|[A-Z]+\d?(?:_[A-Z]+\d{0,3})+$"  # a constant
    r"|(?:~|\.{1,2})?/[A-Z.]?[a-z][a-z_.-]*(?:/|$)|[A-Z]:\\|\w+://|--?[a-z-]+$"  # a path or a flag
    r"|[\w./-]+/[\w-]+\.[a-z]{1,5}(?::|$)"  # a relative path
    r"|[&*]+[a-z]+$"  # a pointer
)
_VARIABLE = re.compile(r"_*[a-z]+(?:_[a-z]+)+$|[a-z]+(?:[A-Z][a-z]{2,})+$")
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
_IN_A_PATH = re.compile(r"[/.][a-z]{4,}+[/.]|\.[a-z]{1,5}$")
_KINDS = str.maketrans(string.ascii_letters + string.digits, "a" * 26 + "A" * 26 + "0" * 10)
_INFLECTED = re.compile(r"[a-z-]{2,}(?:ed|ing|ly|[ai]ble|tion|less|ive|ous)$")


def is_literal(value: str) -> bool:
    """For a place where only a credential can stand, such as after the colon in a URL."""
    return not _PLACEHOLDER.match(value) and value.lower() not in ("password", "pass", "token")


def is_stated(value: str) -> bool:
    """For a password in quotes or in the environment, where it cannot be a variable."""
    return (
        len(value) >= 4
        and is_literal(value)
        and value.lower() not in _NOT_A_VALUE
        and not (_CODE.match(value) or _TERM.match(value))
    )


def is_password(value: str) -> bool:
    """For a value that is plainly given as a password, where even a word can be one."""
    return is_stated(value) and (
        is_random(value) or not (_VARIABLE.match(value) or _INFLECTED.match(value.lower()))
    )


def is_odd(value: str) -> bool:
    """For a value in running text, which has to differ from a word to be a password."""
    return is_password(value) and (is_random(value) or not _PLAIN_WORDS.fullmatch(value))


def is_chosen(value: str) -> bool:
    """For a value that is merely in a sentence about a password: it has to look like one."""
    mixed = re.search(r"[A-Za-z].*\d", value)
    return len(value) >= 8 and bool(mixed) and is_odd(value) and not _UUID.search(value)


def is_token(value: str) -> bool:
    """For a value that is given as a key or a token. Those words name much that is no secret."""
    return is_password(value) and (
        is_random(value)
        or (
            len(value) >= 8 and bool(re.search(r"\d", value)) and bool(re.search("[A-Za-z]", value))
        )
    )


def is_random(value: str) -> bool:
    """Whether it mixes digits, upper and lower case more than names and paths do."""
    if len(value) < 12 or not is_literal(value) or _IN_A_PATH.search(value):
        return False
    kinds = value.translate(_KINDS)
    changes = sum(map(kinds.count, ("0a", "0A", "a0", "A0", "aA")))
    in_both_cases = min(kinds.count("a"), kinds.count("A")) >= len(value) * 0.3
    return changes >= len(value) * (0.12 if in_both_cases else 0.21)


def is_random_and_no_id(value: str) -> bool:
    """For a value that is merely near such a word, where hashes and UUIDs are common."""
    return (
        len(value) >= 16
        and is_random(value)
        and not (
            _UUID.search(value)
            or re.fullmatch(
                r"(?:sha\d+[:-].*|(?:toolu|msg|call|req)_\w+|[\da-f]{40}|[\da-f]{64})", value
            )
        )
    )
