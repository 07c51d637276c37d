"""The player that can show a video's page in place."""

import re
from typing import NamedTuple

from aggregator.feeds.clock_times import start_in

_YOUTUBE = r"(?:www\.|m\.)?youtube\.com"
_NO_COOKIES = "www.youtube-nocookie.com/embed"
# The service, a video's page, its player, and how that takes a start.
_PLAYERS = (
    (
        "YouTube",
        rf"(?:{_YOUTUBE}/(?:watch\?(?:.*&)?v=|shorts/|live/)|youtu\.be/)([\w-]+)",
        rf"{_NO_COOKIES}/\1?autoplay=1",
        "&start={}",
    ),
    ("YouTube", rf"{_YOUTUBE}/playlist\?list=([\w-]+)", rf"{_NO_COOKIES}/videoseries?list=\1&autoplay=1", ""),
    (
        "Vimeo",
        r"(?:www\.)?vimeo\.com/(\d+)/([\da-f]+)\b",
        r"player.vimeo.com/video/\1?h=\2&autoplay=1&dnt=1",
        "#t={}s",
    ),
    ("Vimeo", r"(?:www\.)?vimeo\.com/(\d+)\b", r"player.vimeo.com/video/\1?autoplay=1&dnt=1", "#t={}s"),
    (
        r"\1",  # PeerTube, which anyone can run
        r"([\w.:-]+)/(?:videos/watch|w)/([\da-f-]{36}|[A-HJ-NP-Za-km-z1-9]{22})(?:[?#]|$)",
        r"\1/videos/embed/\2?autoplay=1&p2p=0",
        "&start={}s",
    ),
)


class Video(NamedTuple):
    page: str
    player: str
    service: str
    start: int  # seconds


def video_at(url: str) -> Video | None:
    for service, page, player, from_start in _PLAYERS:
        if found := re.match(f"https?://{page}", url, re.A):
            start = start_in(url) if from_start else 0
            address = f"https://{found.expand(player)}{from_start.format(start) if start else ''}"
            return Video(url, address, found.expand(service), start)
    return None
