"""Links to videos, drawn as the place where they will play. Their sites hear nothing until a click."""

import re
from html import unescape

from markupsafe import Markup

from aggregator.feeds.clock_times import as_clock
from aggregator.reading.videos import Video, video_at

# What an embed was stored as, and what a publisher writes for a site to make into one.
_LONE_LINK = re.compile(r'<p>\s*<a [^<>]*?href="([^"]*)"[^<>]*>([^<>]*)</a>\s*</p>')
_HOST_IN_LABEL = re.compile(r" \([\w.:-]+\)$")
_PLACE = Markup(
    '<p><a class="video" href="{0.page}" data-player="{0.player}" target="_blank" rel="noreferrer">'
    "{1}<span><bdi>{2}</bdi> <small>Plays from {0.service}{3}</small></span></a></p>"
)


def with_players(html: Markup) -> Markup:
    def draw(link: re.Match[str]) -> str:
        video = video_at(unescape(link[1]))
        return player_for(video, _HOST_IN_LABEL.sub("", unescape(link[2]))) if video else link[0]

    return Markup(_LONE_LINK.sub(draw, html))


def player_for(video: Video, title: str, picture: str = "") -> Markup:
    poster = Markup('<img src="{}" alt="">').format(picture) if picture else ""
    return _PLACE.format(video, poster, title, f", at {as_clock(video.start)}" if video.start else "")
