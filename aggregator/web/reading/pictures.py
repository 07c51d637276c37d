"""Sending the pictures in articles through this site, so that no publisher sees who reads what."""

import re
from dataclasses import dataclass
from html import escape, unescape
from urllib.parse import quote

from fastapi import Request
from markupsafe import Markup

from aggregator.signing import Signer
from aggregator.store.accounts.users import User
from aggregator.store.reading.stories import Story
from aggregator.web.paths import root_of

SIGNATURE_PURPOSE = "image"

# The sanitiser writes every tag in this one form.
_TAG = re.compile(r'<([a-z][a-z0-9]*)((?: [^\s=]+="[^"]*")*)>')
_ATTRIBUTE = re.compile(r' ([^\s=]+)="([^"]*)"')
_ADDRESS = re.compile(r"https?://[^ ]+?(?=,? |$)")
_PICTURE_ATTRIBUTES = {"img": ("src", "srcset"), "source": ("srcset",), "video": ("poster",)}
_DEFAULT_ATTRIBUTES = {
    "a": {"target": "_blank"},
    "img": {"alt": ""},
    "pre": {"tabindex": "0"},
    "table": {"tabindex": "0"},  # a wide one scrolls, and must do so by keyboard too
}


def signed_text(subscription_id: int, url: str) -> str:
    """The subscription decides whether private addresses may be reached, so it is signed too."""
    return f"{subscription_id} {url}"


@dataclass(frozen=True, slots=True)
class PictureProxy:
    root: str
    signer: Signer

    def address(self, subscription_id: int, url: str) -> str:
        if url.startswith("data:"):
            return url
        signature = self.signer.sign(SIGNATURE_PURPOSE, signed_text(subscription_id, url))
        return f"{self.root}/feeds/{subscription_id}/image?signature={signature}&url={quote(url, safe='')}"

    def article(self, subscription_id: int, sanitised: str) -> Markup:
        """Stored HTML as a page shows it."""

        def rewrite(tag: re.Match[str]) -> str:
            name = tag[1]
            if name not in _PICTURE_ATTRIBUTES and name not in _DEFAULT_ATTRIBUTES:
                return tag[0]
            attributes = _DEFAULT_ATTRIBUTES.get(name, {}) | dict(_ATTRIBUTE.findall(tag[2]))
            if attributes.get("href", "").startswith("#"):
                del attributes["target"]
            for key in attributes.keys() & _PICTURE_ATTRIBUTES.get(name, ()):
                attributes[key] = escape(_ADDRESS.sub(proxied, unescape(attributes[key])))
            return f"<{name}" + "".join(f' {key}="{value}"' for key, value in attributes.items()) + ">"

        def proxied(url: re.Match[str]) -> str:
            return self.address(subscription_id, url[0])

        return Markup(_TAG.sub(rewrite, sanitised))


def card_pictures(request: Request, user: User, stories: list[Story]) -> dict[int, str]:
    """By story id, the first picture that any of its reports has. Only cards show them."""
    if user.preferences.layout != "cards":
        return {}
    proxy = PictureProxy(root_of(request), request.app.state.signer)
    illustrated = (next((entry for entry in story.entries if entry.image_url), None) for story in stories)
    return {
        entry.story_id: proxy.address(entry.subscription_id, entry.image_url)
        for entry in illustrated
        if entry
    }
