from base64 import urlsafe_b64encode

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from aggregator.grouping.copies.url_rules import UrlPart, UrlRule, rules_hold, suggested_rules
from aggregator.grouping.urls import canonical_url, is_home_page, on_one_site

ARTICLE = "https://example.org/news/ferry-strike"
NEWS_TOKEN = urlsafe_b64encode(b'\x08\x13"%' + ARTICLE.encode() + b"\xd2\x01\x00").decode().rstrip("=")


@pytest.mark.parametrize(
    "url",
    [
        "http://WWW.Example.org:80/news//ferry-strike/#comments",
        "https://m.example.org/news/ferry%2Dstrike?utm_source=x&amp;fbclid=y&src=rss",
        "https://amp.example.org/news/ferry-strike/amp/",
        "https://example.org/amp/news/ferry-strike?outputType=amp",
        "https://example.org/news/ferry-strike/index.html",
        "https://example-org.cdn.ampproject.org/c/s/example.org/news/ferry-strike.amp",
        "https://www.google.com/amp/s/example.org/news/ferry-strike?amp=1",
        "https://www.google.com/url?rct=j&url=https%3A%2F%2Fexample.org%2Fnews%2Fferry-strike&ct=ga",
        f"https://out.reddit.com/t3_a?url=https://l.facebook.com/l.php%3Fu={ARTICLE}",
        f"https://web.archive.org/web/20260101000000/{ARTICLE}",
        f"https://news.google.com/rss/articles/{NEWS_TOKEN}?oc=5",
    ],
)
def test_variants_share_one_address(url):
    assert canonical_url(url) == "example.org/news/ferry-strike"


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("https://example.org/a?id=1", "https://example.org/a?id=2"),
        ("https://example.org/?q=rss", "https://example.org/?q=atom"),
        ("https://example.org/aB3", "https://example.org/Ab3"),
        ("https://example.org/#/post/1", "https://example.org/#/post/2"),
        ("https://example.org/a?t=%E4", "https://example.org/a?t=%F6"),
        ("https://example.org/%E4", "https://example.org/%F6"),
        ("https://example.org:8000/a", "https://example.org/a"),
        ("https://amp.example/a", "https://m.example/a"),
        (f"https://checker.example/report?url={ARTICLE}", ARTICLE),
    ],
)
def test_different_pages_keep_different_addresses(first, second):
    assert canonical_url(first) != canonical_url(second)


def test_videos_and_posts_are_known_by_their_ids():
    assert canonical_url("https://youtu.be/abcdefghijk?t=9") == canonical_url(
        "https://m.youtube.com/watch?v=abcdefghijk"
    )
    assert canonical_url("https://old.reddit.com/r/boats/comments/1x/a_title/") == canonical_url(
        "https://redd.it/1x"
    )


def test_home_pages():
    homes = [
        "https://example.org",
        "https://example.org/index.php?utm_source=a",
        "https://example.org/en-gb/",
    ]
    assert all(is_home_page(canonical_url(url)) for url in homes)
    assert not is_home_page(canonical_url("https://example.org/?p=12"))


def test_one_site_includes_subdomains_only():
    assert on_one_site("example.org/a", "live.example.org/b")
    assert not on_one_site("example.org/a", "counterexample.org/a")
    assert not on_one_site("", "")


@pytest.mark.parametrize(
    "url", ["", "mailto:a@example.org", "/relative", "http://[broken", "javascript:x=http"]
)
def test_what_is_no_web_url_has_no_address(url):
    assert canonical_url(url) == ""


@settings(derandomize=True, deadline=None, max_examples=100)
@given(st.sampled_from(["", "a.example/url?q=http", "news.google.com/articles/"]), st.text())
def test_no_url_raises_or_keeps_its_scheme(start, rest):
    assert not canonical_url(f"https://{start}{rest}").startswith("https://")


@pytest.mark.parametrize(
    ("variant", "rule"),
    [
        ("example.org/a/1?desk=world", UrlRule("example.org", UrlPart.PARAMETER, "desk")),
        ("example.org/print/a/1", UrlRule("example.org", UrlPart.SEGMENT, "print")),
        ("lite.example.org/a/1", UrlRule("lite.example.org", UrlPart.SUBDOMAIN, "lite")),
    ],
)
def test_copies_suggest_the_rule_that_unites_them(variant, rule):
    assert suggested_rules("example.org/a/1", variant) == {rule}
    assert rule.apply(variant) == "example.org/a/1"
    assert rule.apply("other.example/print/a/1?desk=world") == "other.example/print/a/1?desk=world"


def test_no_rule_leads_to_a_home_page_or_across_sites():
    assert not suggested_rules("example.org?p=1", "example.org?p=2")
    assert not suggested_rules("example.org/a/1", "example.net/a/1")
    assert not suggested_rules("example.org/a/1", "example.org/a/2")


def test_rule_needs_three_articles_and_no_counterexample():
    rules = [UrlRule("example.org", UrlPart.PARAMETER, "x")]
    sample = [(f"example.org/a/{n}?x={x}", f"Story {n}") for n in range(3) for x in "ab"]
    assert rules_hold(rules, sample)
    assert not rules_hold(rules, sample[:4])
    assert not rules_hold(rules, [*sample, ("example.org/a/0?x=c", "Something else entirely")])
