"""The stretch of time that a query's own words point to."""

import calendar
import re
from datetime import datetime, timedelta

DAY = 86_400.0
Period = tuple[float, float]

# Days ago, from and to. People are loose about these, so the ranges are wide.
_RELATIVE = [
    (r"\b(?:today|this morning)\b|今天|今早|刚才", 1, 0),
    (r"前天", 3, 1),
    (r"\b(?:yesterday|last night)\b|昨天|昨晚", 2, 0.25),
    (r"\b(?:this week|the other day|a few days ago)\b|[这本](?:周|星期)|前几天", 7, 0),
    (r"\b(?:last week|a week ago)\b|上个?(?:周|星期|礼拜)", 14, 3),
    (r"\b(?:recently|lately)\b|最近", 14, 0),
    (r"\bthis month\b|这个月|本月", 31, 0),
    (r"\b(?:last month|a month ago)\b|上个?月", 62, 14),
    (r"\blast year\b|去年", 730, 180),
]
_RELATIVE_WORDS = [(re.compile(words), start, end) for words, start, end in _RELATIVE]
_AGO = re.compile(r"(\d{1,3}) ?(?:(day|week|month)s? ago|(天|周|个月)以?前)")
_UNIT_DAYS = {"day": 1, "天": 1, "week": 7, "周": 7, "month": 30, "个月": 30}
_MONTHS = [name.lower() for name in calendar.month_name[1:]]
_NAMED_MONTH = re.compile(
    rf"\b(?:(?P<before>\d\d?)(?:st|nd|rd|th)? (?:of )?|(?P<preposition>in|of|during|mid|on)[ -])?"
    rf"(?P<name>{'|'.join(_MONTHS)})\b(?: (?P<after>\d\d?)(?:st|nd|rd|th)?\b)?,? ?(?P<year>20\d\d)?"
)
_NUMBERED_MONTH = re.compile(
    r"(20\d\d)-(\d\d)-(\d\d)\b(?![ t]\d\d:)|(?:(20\d\d) ?年 ?)?(\d\d?) ?月(?: ?(\d\d?) ?[日号])?"
)
LATEST = re.compile(r"\b(?:last time|last session|latest|left off|leave off)\b|上次|上一次|上回")


def period_in(text: str, now: float) -> Period | None:
    """`text` is in lower case and Simplified Chinese."""
    for found in _NAMED_MONTH.finditer(text):
        day = found["before"] or found["after"]
        if day or found["year"] or found["preposition"]:  # "may" and "march" are verbs too
            return _dated(found["year"], _MONTHS.index(found["name"]) + 1, day, now)
    if numbered := _NUMBERED_MONTH.search(text):
        year, month, day = numbered.groups()[:3] if numbered[1] else numbered.groups()[3:]
        return _dated(year, int(month), day, now)
    if ago := _AGO.search(text):
        unit = _UNIT_DAYS[ago[2] or ago[3]] * DAY
        return now - (int(ago[1]) + 1) * unit, now - (int(ago[1]) - 1) * unit
    for words, start, end in _RELATIVE_WORDS:
        if words.search(text):
            return now - start * DAY, now - end * DAY
    return None


def _dated(year: str | None, month: int, day: str | None, now: float) -> Period | None:
    today = datetime.fromtimestamp(now)
    try:
        start = datetime(int(year or today.year - (month > today.month)), month, int(day or 1))
    except ValueError:
        return None
    # Things are told for some days after they happen.
    return start.timestamp() - DAY, (start + timedelta(days=6 if day else 35)).timestamp()
