"""Dates as publishers write them: any order, many languages, zones by name."""

import re
import unicodedata
from datetime import UTC, datetime, timedelta

_MONTH_STEMS = (
    "jan ene gen sty led oca tammi янв січ ιαν ian",
    "feb fev lut uno sub helmi фев лют φεβ",
    "mar mrz mrt maa brez мар бер μαρ",
    "apr avr abr kwi dub nis huhti апр кві απρ",
    "may mai mei maj mag kvet touko мая маи тра μαι",
    "jun juin giu cze cerven haz kesa июн чер ιουν iun",
    "jul juil lug lip cervenc cervenec tem heina июл лип ιουλ iul",
    "aug aou ago agu sie srp elo авг сер αυγ",
    "sep set wrz zar eyl syys сен вер σεπ",
    "oct okt ott out paz rij eki loka окт жов οκτ",
    "nov lis kas marras ноя лис νοε noi",
    "dec dez dic des gru pro ara joulu дек гру δεκ",
)
_MONTHS = {stem: number for number, stems in enumerate(_MONTH_STEMS, 1) for stem in stems.split()}
# A name with several meanings has that of RFC 822 (CST), or else its commonest one in feeds (BST, IST).
_ZONE_NAMES = {
    -10: "HST",
    -9: "AKST",
    -8: "PST AKDT",
    -7: "MST PDT",
    -6: "CST MDT",
    -5: "EST CDT COT PET",
    -4: "EDT AST CLT",
    -3.5: "NST",
    -3: "ADT ART BRT CLST UYT",
    -2.5: "NDT",
    -2: "BRST",
    1: "CET MEZ MET BST WEST WAT",
    2: "CEST MESZ MEST EET SAST CAT",
    3: "EEST MSK EAT TRT IDT",
    3.5: "IRST",
    4: "MSD GST",
    5: "PKT",
    5.5: "IST",
    5.75: "NPT",
    7: "WIB ICT",
    8: "HKT SGT AWST PHT MYT WITA",
    9: "JST KST WIT",
    9.5: "ACST",
    10: "AEST",
    10.5: "ACDT",
    11: "AEDT",
    12: "NZST",
    13: "NZDT",
}
_ZONES = {
    name: timedelta(hours=hours) for hours, names in _ZONE_NAMES.items() for name in names.lower().split()
}
_REGIONS = {
    "et": "America/New_York",
    "ct": "America/Chicago",
    "mt": "America/Denver",
    "pt": "America/Los_Angeles",
}

_RFC_822 = re.compile(r"\w{3}, (\d\d) (\w{3}) (\d{4}) (\d\d:\d\d:\d\d) (?:GMT|([+-]\d{4}))")
_CLOCK = re.compile(
    r"(?:(?<=\d)t)?(?<![\d:+])(\d\d?)[:h](\d\d)(?::(\d\d)(?:[.,]\d+)?)?(?: ?([ap])\.?m\b\.?)?"
)
_DOTTED_CLOCK = re.compile(r"(?<=\d{4} )(\d\d?)\.(\d\d)\.(\d\d)\b")
_MORNING = re.compile("上午|午前|오전")
_AFTERNOON = re.compile("下午|午後|오후")
_OFFSET = re.compile(r" ?(?:gmt|utc?)? ?([+-])(\d\d?):?(\d\d)?(?!\d)")
_YEAR_FIRST = re.compile(r"(\d{4}) ?[-/.年년] ?(\d\d?) ?[-/.月월] ?(\d\d?)")
_DAY_FIRST = re.compile(
    r"(?<!\d)(\d\d?)(?:st|nd|rd|th|er)?[-. /]*(?:de |of )?([^\W\d]{3,})[-., /]*(?:de )?(\d{4}|\d\d)\b"
)
_MONTH_FIRST = re.compile(r"([^\W\d]{3,})[-. ]*(\d\d?)(?:st|nd|rd|th)?\b\D*?(?:[+-]\d{4} )?(\d{4})\b")
_YEAR_THEN_NAME = re.compile(r"(\d{4})[-. ]+([^\W\d]{3,})[-. ]+(\d\d?)\b")
_NUMBERED_MONTH = re.compile(r"(?<!\d)(\d\d?) (?:thg )?(\d\d?)[月월]? (\d{4})")
_ALL_DIGITS = re.compile(r"(\d\d?)([-/.])(\d\d?)\2(\d{4})")


def parse_date(text: str) -> datetime | None:
    """The instant in UTC, which is also the zone assumed. None if it is unreadable or a placeholder."""
    text = " ".join(text.split())
    if not text or len(text) > 100:
        return None
    try:
        moment = _read(text)
        return moment.astimezone(UTC).replace(microsecond=0) if moment and moment.year > 1970 else None
    except (ValueError, OverflowError, OSError):
        return None


def _read(text: str) -> datetime | None:
    if (usual := _RFC_822.fullmatch(text)) and (month := _MONTHS.get(usual[2].lower())):
        text = f"{usual[3]}-{month:02}-{usual[1]}T{usual[4]}{usual[5] or 'Z'}"  # for the quick reader below
    elif re.fullmatch(r"\d{9,10}(\.\d+)?|\d{12,13}", text):
        return datetime.fromtimestamp(float(text) / (1000 if float(text) > 1e11 else 1), UTC)
    elif re.fullmatch(r"\d{14}", text):
        text = f"{text[:8]}T{text[8:]}"
    if text[:4].isdigit():
        try:
            moment = datetime.fromisoformat(text)
            return moment if moment.tzinfo else moment.replace(tzinfo=UTC)
        except ValueError:
            pass
    written, text = text, _DOTTED_CLOCK.sub(r"\1:\2:\3", _folded(text))
    clock = _CLOCK.search(text)
    day = _day(f"{text[: clock.start()]} {text[clock.end() :]}" if clock else text)
    if day is None or clock is None:
        return day
    hour, minute, second = int(clock[1]), int(clock[2]), int(clock[3] or 0)
    if clock[4] or _MORNING.search(text) or _AFTERNOON.search(text):
        hour = hour % 12 + (12 if clock[4] == "p" or _AFTERNOON.search(text) else 0)
    if hour > 24 or minute > 59 or second > 60:
        return None
    local = day + timedelta(hours=hour, minutes=minute, seconds=second)
    return local - _offset(text[clock.end() :], written, local)


def _folded(text: str) -> str:
    if text.isascii():
        return text.lower()
    letters = (
        each for each in unicodedata.normalize("NFKD", text.lower()) if not unicodedata.combining(each)
    )
    return unicodedata.normalize("NFC", "".join(letters)).replace("−", "-")


def _month(word: str) -> int:
    return next(
        (_MONTHS[word[:size]] for size in range(min(len(word), 8), 2, -1) if word[:size] in _MONTHS), 0
    )


def _day(text: str) -> datetime | None:
    if (found := _DAY_FIRST.search(text)) and (month := _month(found[2])):
        year = int(found[3])
        return datetime(
            year + (0 if year > 99 else 2000 if year < 70 else 1900), month, int(found[1]), tzinfo=UTC
        )
    if found := _YEAR_FIRST.search(text):
        return datetime(int(found[1]), int(found[2]), int(found[3]), tzinfo=UTC)
    if (found := _YEAR_THEN_NAME.match(text)) and (month := _month(found[2])):
        return datetime(int(found[1]), month, int(found[3]), tzinfo=UTC)
    if found := _NUMBERED_MONTH.search(text):
        return datetime(int(found[3]), int(found[2]), int(found[1]), tzinfo=UTC)
    if found := _ALL_DIGITS.search(text):
        first, second = int(found[1]), int(found[3])
        if found[2] == "." or first > 12 or first == second:
            return datetime(int(found[4]), second, first, tzinfo=UTC)
        # 03/04/2025 could be either month; the time of arrival is a better guess than one of them.
        return datetime(int(found[4]), first, second, tzinfo=UTC) if second > 12 else None
    if (found := _MONTH_FIRST.search(text)) and (month := _month(found[1])):
        return datetime(int(found[3]), month, int(found[2]), tzinfo=UTC)
    return None


def _offset(after_clock: str, written: str, local: datetime) -> timedelta:
    if found := _OFFSET.match(after_clock):
        return timedelta(hours=int(found[2]), minutes=int(found[3] or 0)) * (-1 if found[1] == "-" else 1)
    words = re.findall(r"[a-z]+", after_clock)
    if not words or words[0] in ("gmt", "utc"):
        return timedelta()
    if region := re.search(r"[A-Z]\w+/[A-Z][\w/]+", written):
        return _region_offset(region[0], local)
    if words[-1] == "time":  # "Eastern Daylight Time"
        words = ["".join(word[0] for word in words)]
    if words[0] in _REGIONS:
        return _region_offset(_REGIONS[words[0]], local)
    return next((_ZONES[word] for word in words if word in _ZONES), timedelta())


def _region_offset(region: str, local: datetime) -> timedelta:
    from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

    try:
        return local.replace(tzinfo=ZoneInfo(region)).utcoffset() or timedelta()
    except ZoneInfoNotFoundError:
        return timedelta()
