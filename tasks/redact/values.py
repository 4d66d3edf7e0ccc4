"""Tells a secret from the placeholders, code and ordinary words that stand in the same places."""

import re
import string
from importlib.resources import files

REDACTED = "[redacted]"

# Words that programmers often use, as listed by benchmarks/redaction_words.py. Names of branches,
# hosts and variables are made of these, and passwords less often.
_COMMON = frozenset(files(__package__).joinpath("common_words.txt").read_text("utf-8").split())

_PLACEHOLDER = re.compile(
    r"\[?redacted|\$[{(]|\$[a-z_]+$|\$env:|%\w+%$|%[s(]|\{.*\}$|\{\{|<.*>$|<[a-z_ -]+$|\[.*\]$"
    r"|[\W_x]*$|[\w-]{0,12}(?:\.\.\.|…|\*\*\*|xxxx)|[a-z_-]+[_-]here$"
    r"|(?:[a-z]{2,4}[_-]){0,2}(?:your|insert|replace|example|placeholder|dummy|fake)[\W_a-z]*$"
    r"|change[_-]?(?:me|it|this)$|todo$|tbd$|n/a$|\$\d$|:[a-z_]+$|#\{"
    r"|<%|enc[(\[]|![a-z]+$|[|>][+-]?$",
    re.IGNORECASE,
)
_CODE = re.compile(
    r"[A-Za-z_][\w.:?>-]*[(\[<](?:$|[A-Za-z_\"'()\[\]*&{]|\d+(?:[)\]]|$))"  # a call or an index
    r"|(?:[&*!@]|\$(?=\w+->))?[A-Za-z_]+"
    r"(?:(?:\??\.|::|->)[A-Za-z_]++(?:\d{1,2}(?:_[A-Z_]++)?)?)++$"  # a member or a file name
    r"|[A-Z]+\d?(?:_[A-Z]+\d{0,3})+$"  # a constant
    r"|[a-z]+/[a-z-]+-\w{6}$"  # the end of an Amazon resource name
    r"|(?:~|\.{1,2})?/[A-Z.]?[a-z][a-z_.-]*(?:/|$)|[A-Z]:\\|\w+://|--?[a-z-]+$"  # a path or a flag
    r"|[\w./-]+/[\w-]+\.[a-z]{1,5}(?::|$)"  # a relative path
    r"|[&*]+[a-z]+$|\d?>"  # a pointer, or a redirection
)
_VARIABLE = re.compile(r"_*[a-z]+(?:_[a-z]+)+$|[a-z]+(?:[A-Z][a-z]{2,})+$")
_TERM = re.compile(
    r"(?:hmac-)?(?:sha|md|aes|float|rsa|utf|base|argon|pbkdf|bcrypt|oauth|ed|[hre]s"
    r"|u?int|[uif]|v|x)-?\d[\d.]*(?:id|(?:-\w+)+)?$"
    r"|(?:iphone|ios|macos|android|windows|win|ubuntu|debian|centos|python|node|java|chrome)-?\d\d$"
    r"|\d{1,3}(?:[-+]|-\w+)?$|[\w.+-]+@[a-z-]+\.[a-z.]+$",
    re.IGNORECASE,
)
_ID = re.compile(
    r"sha\d+[:-]|pk[_.]|price_|(?:toolu|msg|call|req|resp|chatcmpl"
    r"|run|thread|asst|file|org|proj|user"
    r"|cus|sub|prod|acct|evt|ch|pi|pm|in|cs|txn|dpl|prj|[A-Z]{1,5}(?=_[kl][wA]))[_-]"
    r"|AAAA[BCE]|iVBOR|/9j/|MI[IG]"
    r"|arn:|(?:i|vpc|subnet|sg|ami|vol|snap|eni)-0|0x[\da-fA-F]{40}$|Qm\w{44}$|age1|01[\dA-Z]{24}$"
)
_TIME = re.compile(r"n?20\d\d-?[01]\d-?[0-3]\d[T_-]")
_PRONOUNCEABLE = re.compile(
    r"(?=.{4})[A-Z]?[^\W\dA-Zaeiouy]{0,3}(?:[aeiouy]{1,2}[^aeiouy]{0,3}+)++"
)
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
    passwort kennwort senha wachtwoord hmac bitwarden keepass keepassxc lastpass keycloak getpass
    dotenv strength expiry expires hygiene
    recovery hashes hasher salt leaks breach mismatch masks reuse autofill entropy digest
"""
_NOT_A_VALUE = frozenset(_WORDS.split())
_PLAIN_WORDS = re.compile(r"(?:[A-Za-z]++|[-/'*_()?,:| ]|[^\0-\x7f])++!?")
_IN_A_PATH = re.compile(r"%2F[a-z]{4}|[/.][a-z]{4,}+[/.]|\.[a-z]{1,5}$")
_KINDS = str.maketrans(string.ascii_letters + string.digits, "a" * 26 + "A" * 26 + "0" * 10)
_INFLECTED = re.compile(r"[a-z-]{2,}(?:ed|ing|ly|[ai]ble|[st]ions?|less|ive|ous|ity|ments?|ness)$")
_WORD = re.compile(r"[A-Z]?[a-z]{2,}+|[A-Z]{3,}(?![a-z])")
# Words and a number, as people make passwords up. A number that starts with 0 counts servers.
_WORDS_AND_NUMBER = re.compile(
    r"[!@#$%*]?(?![a-z]{3}-?\d)(?:[A-Za-z]{3,20}+(?:[-_+.]|[!@#$%^&*]{0,2})){1,4}+(?!0\d\b)\d{2,6}+"
    r"(?:[-_!@#$%^&*+?]{1,3}[A-Za-z]{0,12}|[A-Za-z]{1,12}!?)?"
)
_LEET = re.compile(
    r"(?=.*[A-Z!#$%&*])(?!.*@v\d)(?=.*[a-z][013457@$]{1,2}[a-z].*[\d!@#$%&*])[A-Za-z][^\s./]{7,30}"
)
_SYMBOL = re.compile(r"[!@#$%^&*]")


def is_literal(value: str) -> bool:
    """For a place where only a credential can stand, such as after the colon in a URL."""
    return not _PLACEHOLDER.match(value) and value.lower() not in ("password", "pass", "token")


def is_stated(value: str) -> bool:
    """For a password in quotes or in the environment, where it cannot be a variable."""
    return (
        len(value) >= 4
        and is_literal(value)
        and value.lower() not in _NOT_A_VALUE
        and not _is_message(value)
        and (_is_scrambled(value) or not (_CODE.match(value) or _TERM.match(value)))
    )


def is_password(value: str) -> bool:
    """For a value that is plainly given as a password, where even a word can be one."""
    return is_stated(value) and (
        is_random(value) or not (_VARIABLE.match(value) or _INFLECTED.match(value.lower()))
    )


def is_odd(value: str) -> bool:
    """For a value in running text, which has to differ from a word to be a password."""
    return is_password(value) and (is_random(value) or not _PLAIN_WORDS.fullmatch(value))


def is_unusual(value: str) -> bool:
    """For a value that follows the word "password", where a word that is rare can be one too."""
    return is_odd(value) or (value.islower() and is_password(value) and is_rare(value))


def is_rare(value: str) -> bool:
    """Whether none of its words is one that programmers often use."""
    return _COMMON.isdisjoint(word.lower() for word in _WORD.findall(value))


def is_phrase(value: str) -> bool:
    """For several words in a row, which have to differ from a sentence."""
    words = value.lower().split()
    rare = sum(word not in _COMMON for word in words)
    if len(words) >= 12:  # a wallet's
        return rare >= 3 and {"the", "and", "for", "with", "not"}.isdisjoint(words)
    return rare > len(words) / 2 and not any(map(_INFLECTED.match, words))


def is_chosen(value: str) -> bool:
    """For a value that is merely in a sentence about a password: it has to look like one."""
    if not (_WORDS_AND_NUMBER.fullmatch(value) or _LEET.fullmatch(value)):
        return False
    one_word = len(_WORD.findall(value)) == 1 and not re.search(r"[-_.]\w", value)
    return (
        is_odd(value)
        and not re.fullmatch(
            r"[\da-f-]+|[A-Z\d_#-]+|[a-z]+[*#]\d+|.*\*\d+\*\d+", value
        )  # a hash, a ticket, a product
        and (one_word or has_symbol(value) or _is_mostly_rare(value))
    )


def has_symbol(value: str) -> bool:
    return bool(_SYMBOL.search(value))


def is_plainly_chosen(value: str) -> bool:
    """For a value with nothing around it: a rare word with a capital, a number and a symbol."""
    shaped = value[0].isupper() and _WORDS_AND_NUMBER.fullmatch(value) and has_symbol(value)
    return bool(shaped) and is_rare(value) and is_chosen(value)


def is_token(value: str) -> bool:
    """For a value that is given as a key or a token. Those words name much that is no secret."""
    mixed = len(value) >= 8 and re.search(r"\d", value) and re.search("[A-Za-z]", value)
    named = re.search(r"[-_./: ]", value) and _is_all_common(value) and not has_symbol(value)
    return is_password(value) and (is_random(value) or bool(mixed and not named))


def is_random(value: str) -> bool:
    """Whether it mixes digits, upper and lower case more than names and paths do."""
    if len(value) < 12:
        return False
    kinds = value.translate(_KINDS)
    changes = sum(map(kinds.count, ("0a", "0A", "a0", "A0", "aA")))
    if changes < max(2, len(value) * 0.1) or _TIME.match(value):
        return False
    if not is_literal(value) or _IN_A_PATH.search(value):
        return False
    words = _WORD.findall(value)
    common = sum(len(word) for word in words if word.lower() in _COMMON)
    spoken = sum(len(word) for word in words if _PRONOUNCEABLE.fullmatch(word))
    return common < len(value) * 0.4 and spoken < len(value) * 0.6


def is_id(value: str) -> bool:
    """Whether its own shape says that it names something."""
    return bool(_ID.match(value))


def _is_scrambled(value: str) -> bool:
    return bool(re.fullmatch(r"[A-Za-z\d+/=]+", value)) and is_random(value)


def _is_message(value: str) -> bool:
    words = value.lower().split()
    return len(words) > 1 and (_is_all_common(value) or not {"password", "the"}.isdisjoint(words))


def _is_all_common(value: str) -> bool:
    words = _WORD.findall(value)
    return bool(words) and all(word.lower() in _COMMON for word in words)


def _is_mostly_rare(value: str) -> bool:
    words = _WORD.findall(value)
    return sum(word.lower() not in _COMMON for word in words) > len(words) / 2
