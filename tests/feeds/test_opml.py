import pytest
from hypothesis import given
from hypothesis import strategies as st

from aggregator.errors import InputError
from aggregator.feeds.opml import ListedFeed, read_feed_list, write_opml

A, B = "https://example.org/a", "https://example.org/b"


def opml(body):
    return f'<?xml version="1.0"?>\n<opml version="2.0"><head/><body>{body}</body></opml>'


def read(text, encoding="utf-8"):
    return read_feed_list(text.encode(encoding))


@pytest.mark.parametrize(
    ("outline", "title"),
    [
        (f'<outline title="Loom" XMLURL=" {A} "/>', "Loom"),
        (f"<OUTLINE text='Jo's loom' xmlUrl='{A}'></OUTLINE>", "Jo's loom"),
        (f'<outline text="The "Loom" & caf&eacute; <3" xmlUrl="{A}" />', 'The "Loom" & café <3'),
        (f'<outline text="Loom" description="See <a href="/x">this</a>" xmlUrl="{A}"/>', "Loom"),
        (f'<outline text="a <!-- b" xmlUrl="{A}"/>', "a <!-- b"),
        (f'<o:outline text="Loom" xmlUrl="{A}"></o:outline>', "Loom"),
        (f'<outline\n text = "Loom"\n type=rss url="{A}"/>', "Loom"),
        (f'<outline text="Loom" xmlUrl="feed:{A}">', "Loom"),
        (f'<outline text="Loom" xmlUrl="{A}"><outline type="podcast-episode" url="{B}"/></outline>', "Loom"),
        (f'<outline text="{A}" xmlUrl="{A}"/><!-- <outline xmlUrl="{B}"/> -->', ""),
    ],
)
def test_outlines_as_exporters_write_them(outline, title):
    found = read(opml(f'<outline text="Crafts">{outline}</outline><outline xmlUrl="{A}?x=1&copy=2"/>'))

    assert found.feeds == [ListedFeed(A, title, "Crafts"), ListedFeed(f"{A}?x=1&copy=2")]
    assert found.notes == []


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_nested_folders_in_any_encoding(encoding):
    nested = f'<outline text="Küche"><outline text="Brot"><outline xmlUrl="{A}"/></outline></outline>'

    found = read(opml(f'{nested}<outline category="/Tea,/Other" xmlUrl="{B}"/>'), encoding)

    assert [feed.folder for feed in found.feeds] == ["Küche/Brot", "Tea"]


def test_a_feed_listed_loose_and_in_a_folder_takes_the_folder():
    loose, filed = f'<outline xmlUrl="{A}?x=1&amp;amp;y=2"/>', f'<outline xmlUrl="{A}?x=1&y=2"/>'
    twice = f'{loose}<outline text="Tea">{filed}</outline>'

    assert read(opml(twice)).feeds == [ListedFeed(f"{A}?x=1&y=2", folder="Tea")]


def test_every_entry_left_out_is_explained():
    found = read(
        opml(
            f'<outline text="Daily"><outline text="A" xmlUrl="{A}"/></outline><outline text="Empty folder"/>'
            f'<outline text="A again" xmlUrl="{A}"/><outline text="Site" htmlUrl="{B}"/>'
            '<outline text="Local" xmlUrl="ftp://jo:secret@example.org/feed"/>'
        ).removesuffix("</body></opml>")
    )

    assert found.feeds == [ListedFeed(A, "A", "Daily")]
    assert found.notes == [
        f"Merged “A again” ({A}): it is listed more than once, and is kept in “Daily”.",
        "Skipped “Site”: it has no feed address.",
        "Skipped “Local” (ftp://example.org/feed): that is not an http or https address.",
        "The file is cut off before its end; any feeds after the cut are missing.",
    ]


def test_plain_list():
    found = read(f'# mine\r\n\r\nMy feeds\r\n1. {A}\r\n"Bees","{B}",\r\n  example.net/rss  \r\n')

    assert found.feeds == [ListedFeed(A), ListedFeed(B, "Bees"), ListedFeed("https://example.net/rss")]
    assert found.notes == ["Skipped “My feeds”: that is not an http or https address."]


REFUSED = {
    "holds no feeds": b"\n",
    "a feed or a web page": b"<rss><channel><link>https://example.org/</link></channel></rss>",
    "an archive": b"PK\x03\x04",
    "nest more than": b'<outline text="a">' * 40,
    "more than 20,000 entries": b"x\n" * 20_001,
}


@pytest.mark.parametrize("reason", REFUSED)
def test_other_files_are_refused(reason):
    with pytest.raises(InputError, match=reason):
        read_feed_list(REFUSED[reason])


def test_export_holds_no_password():
    assert "secret" not in write_opml([ListedFeed("https://jo:secret@example.org/a")])


NAMES = st.lists(
    st.sampled_from(['"', "'", "<outline ", "/>", "&amp;", "&", ' x="', "/", "<!--", " "])
    | st.text(st.characters(categories=["L", "N", "P", "S"]), max_size=4),
    max_size=6,
).map(lambda pieces: " ".join("".join(pieces).split()))


@given(st.lists(st.tuples(NAMES, NAMES), max_size=6))
def test_export_then_import_keeps_titles_and_folders(names):
    feeds = [ListedFeed(f"{A}?n={n}&copy=1", title, folder, B) for n, (title, folder) in enumerate(names)]

    found = read(write_opml(feeds))

    assert (set(found.feeds), found.notes) == (set(feeds), [])
