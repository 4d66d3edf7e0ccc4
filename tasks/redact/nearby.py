"""Secrets with no label in a known place: they look like one, and the words around them agree."""

import re
import string
from collections.abc import Iterator

from .label import Span
from .languages import FOREIGN_LOGIN, FOREIGN_PASSWORD, FOREIGN_TOKEN
from .values import (
    REDACTED,
    has_symbol,
    is_chosen,
    is_id,
    is_plainly_chosen,
    is_random,
    is_rare,
)

_BEFORE, _AFTER = 120, 60
_LONGEST_PASSWORD, _LONGEST_TOKEN = 40, 500
_SHORTEST_TOKEN, _SHORTEST_LONE_TOKEN = 16, 20

# In a mask of the text: a word of some length with a digit, or with capitals at several places.
_KINDS = {
    "a": string.ascii_lowercase + "!@#$%^&*_-+./~",
    "A": string.ascii_uppercase,
    "0": string.digits,
}
_MASK = bytes(
    ord(next((kind for kind, members in _KINDS.items() if chr(byte) in members), " "))
    for byte in range(256)
)
_CANDIDATE = re.compile(rb" (?=[^ ]{7})(?:[aA]*+0|a*+(?:A++a*+){3})[^ ]*+")

_PASSWORD = rf"pas+(?:w[or]*d|phrase|code)|p/w|(?<![a-z])(?:pwd?|psk)(?![a-z])|{FOREIGN_PASSWORD}"
_TOKEN = (
    r"secret|token(?!iz)|cred(?!it)|key(?!word|board)|auth(?!or\b)"
    r"|bearer|cookie|sess(?:ion|id)\w*[=\t]"
    r"|hmac|salt|pepper|licen[cs]e|webhook|/hooks?/|dsn|totp|2fa|seed|signing|appid=|\.sid="
    rf"|(?<![a-z])(?:pat|sk|jwt)(?![a-z])|{FOREIGN_TOKEN}"
)
_LOGIN = (
    r"\blog(?:ged|ging|s)?[ -]?(?:in|on)|sign(?:ed)?[ -]?in|user|account|admin|root|sudo|ssh|wi-?fi"
    r"|wlan|vpn|ftp|smtp|ldap|rdp|unlock|\bpass\b|crypt|connect|access|denied|\w@[a-z-]+\.[a-z]"
    r"|protect|opens? with|\b(?:try|tried|enter|typed?|pin|db|database"
    r"|router|nas|psql|mysql|redis)\b"
    rf"|\b(?:gets?|got|lets?) (?:\w+ )?in\b|{FOREIGN_LOGIN}"
)
_ID = (
    r"(?<![a-z])(?:[gu]?u?ids?|merge|sub|kid|sha-?\d*|md5|h1|rev|ssh-[a-z]+\d*|pub(?:lic)?[ _-]?key"
    r"|(?:cache|idempotency|primary|partition|dedup\w*|site|host|gpg|recv|object)[ _-]?keys?"
    r"|page_?token"
    r"|base64,)(?![a-z])|hash|digest|checksum|sum\b|commit|print\b|etag|nonce"
    r"|integrity|revision|publishable|cursor|trace|哈希|提交|指纹"
    r"|ハッシュ|コミット|커밋|해시|коммит|хеш|хэш"
)
_CUE = re.compile(
    rf"(?P<id>{_ID})|(?P<password>{_PASSWORD})|(?P<token>{_TOKEN})|(?P<login>{_LOGIN})"
)
_SECRET_CUES = {"password", "token"}
_CAMEL_ID = re.compile(r"(?<=[a-z])I[Dd](?![a-z])")
# The word before a value often says what it is.
_NAMED = re.compile(
    r"(?<![a-z])(?:branch|checkout|host(?:name)?|server|node|pod"
    r"|container|image|cluster|bucket|table"
    r"|version|model|tag|ticket|issue|pr|build|run|job|request|release"
    r"|package|file|folder|repo|ssid"
    r"|user(?:name)?|name|named|called|id|-[hb])[\"']?(?: is|:|=)? ?[\"'`]?\Z",
    re.IGNORECASE,
)
_FILE_ENDING = re.compile(r"\.[a-z]{1,5}\b")
_HASH_OR_UUID = re.compile(r"[\da-f]{40}|[\da-f]{64}|[\da-f]{8}-[\da-f-]{27}")


def likely_secrets(text: str) -> Iterator[Span]:
    for word in _CANDIDATE.finditer(b" " + text.encode("ascii", "replace").translate(_MASK)):
        for start, value in _values(text, word.start(), word.end() - 1):
            if _is_secret(text, start, value):
                yield start, start + len(value)


def _values(text: str, start: int, end: int) -> Iterator[tuple[int, str]]:
    """What may be a secret in a word: all of it, or a part between slashes or dots."""
    word = text[start:end]
    if "&" in word and text.startswith("=", end):
        word = word.rpartition("&")[0]  # without the name of a query's next parameter
    start += len(word) - len(word.lstrip("*-"))
    word = word.lstrip("*-").rstrip(".").removesuffix("**")
    if len(word) > _LONGEST_TOKEN or is_id(word):
        return
    if not ("." in word or ("/" in word and re.search("[-_]", word))):  # base64 has only slashes
        yield start, word
    if len(parts := re.split("[/.]", word)) == 1:
        return
    for number, part in enumerate(parts):
        follows_a_name = (number, len(parts)) == (1, 2)  # as in admin/…
        if follows_a_name or (("." in word or part is parts[-1]) and is_random(part)):
            yield start, part
        start += len(part) + 1


def _is_secret(text: str, start: int, value: str) -> bool:
    chosen = 7 <= len(value) <= _LONGEST_PASSWORD and is_chosen(value)
    if not (chosen or is_random(value)) or is_id(value):
        return False
    end = start + len(value)
    # The cues end at an earlier replacement, or each would bring another value within their reach.
    before = text[max(0, start - _BEFORE) : start].rpartition(REDACTED)[2]
    after = text[end : end + _AFTER].partition(REDACTED)[0].partition("\n")[0]
    if after.startswith("(") or _FILE_ENDING.match(after):
        return False
    if is_plainly_chosen(value):
        return True
    return not _NAMED.search(before[-20:]) and (
        (chosen and _is_password(before, value, after))
        or (is_random(value) and _is_token(before, value, after))
    )


def _is_password(before: str, value: str, after: str) -> bool:
    cues = {*_cues(before), *_cues(after)} - {"id"}
    unlike_a_name = is_rare(value) or (has_symbol(value) and not value.islower())
    return "password" in cues or (unlike_a_name and bool(cues))


def _is_token(before: str, value: str, after: str) -> bool:
    earlier = _cues(before)
    if next((cue for cue in reversed(earlier) if cue != "login"), None) == "id":
        return False
    cues = {*earlier, *_cues(after)}
    if _HASH_OR_UUID.fullmatch(value):  # these are everywhere, so the cue has to be close
        is_checksum = after.startswith("  ")
        cues = {*_cues(before[-50:]), *_cues("" if is_checksum else after[:25])}
        return bool(cues & _SECRET_CUES)
    if value in (value.lower(), value.upper()):  # as ids often are
        is_given = len(value) >= 32 and before.endswith(("'", '"', "=", "-u ")) and "id" not in cues
        return is_given or (len(value) >= _SHORTEST_TOKEN and bool(cues & _SECRET_CUES))
    if before.endswith("/"):
        return bool(cues & _SECRET_CUES) or ("login" in cues and "://" not in before)
    return bool(cues - {"id"}) or (len(value) >= _SHORTEST_LONE_TOKEN and not cues)


def _cues(text: str) -> list[str]:
    return [str(cue.lastgroup) for cue in _CUE.finditer(_CAMEL_ID.sub(" id", text).lower())]
