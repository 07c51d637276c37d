import pytest

from aggregator.pages.markup import headline, parse_page
from tests.support.feeds import only_item, rss

WESTERN = "“Déjà vu” – tickets €9"
RUSSIAN = "Новая пекарня открылась на центральной площади города"


@pytest.mark.parametrize(
    ("title", "written_in", "declared", "served"),
    [
        (WESTERN, "cp1252", "ISO-8859-1", "iso-8859-1"),
        (WESTERN, "cp1252", "UTF-8", "utf-8"),
        (WESTERN, "cp1252", "", ""),
        (WESTERN, "cp1252", "no-such-thing", "unicode_escape"),
        (WESTERN, "utf-8", "ISO-8859-1", "windows-1251"),
        (WESTERN, "utf-8", "UTF-16", ""),
        (WESTERN, "utf-8-sig", "us-ascii", ""),
        (WESTERN, "utf-16", "UTF-8", "utf-8"),
        (WESTERN, "utf-32", "", ""),
        (RUSSIAN, "koi8-r", "KOI8-R", "utf-8"),
        (RUSSIAN, "cp1251", "windows-1251", "ISO-8859-1"),
        (RUSSIAN, "cp1251", "ISO-8859-1", '"windows-1251"'),
        ("Prix 5 €", "iso-8859-15", "latin-9", ""),
        ("Żółta łódź", "iso-8859-2", "iso-8859-2", ""),
        ("镕炉与𠮷野", "gb18030", "GB2312", ""),
        ("①番線の電車", "cp932", "", "x-sjis"),
        ("①番線の電車", "cp932", "Windows-31J", ""),
        ("電車です", "iso2022_jp", "ISO-2022-JP", ""),
        ("ข่าววันนี้ “ดี”", "cp874", "windows-874", ""),
        ("שלום עולם", "iso8859-8", "iso-8859-8-i", ""),
        (RUSSIAN, "mac-cyrillic", "x-mac-cyrillic", ""),
        ("„Spaß“ und Fuß…", "cp1252", "", ""),
        ("똠방각하 소식", "cp949", "euc-kr", ""),
    ],
)
def test_text_comes_out_as_written_whatever_the_labels_say(title, written_in, declared, served):
    declaration = f'<?xml version="1.0" encoding="{declared}"?>' if declared else ""
    body = (declaration + rss(f"<title>{title}</title>")).encode(written_in)

    assert only_item(body, f"text/xml; charset={served}" if served else "").title == title


def test_one_pasted_windows_byte_does_not_spoil_utf8():
    body = rss("<title>“Crème brûlée”: it@s easy</title>").encode().replace(b"@", b"\x92")

    assert only_item(body).title == "“Crème brûlée”: it’s easy"


@pytest.mark.parametrize("title", [RUSSIAN, "Voilà", "電車です", "Żółta łódź", "שלום עולם", "Hi 😀"])
def test_a_stray_byte_leaves_the_other_fields_alone(title):
    body = rss(
        f"<title>{title}</title><guid>https://example.org/é</guid><link>/é</link><author>Ren@</author>"
    ).encode()

    item = only_item(body.replace(b"@", b"\xe9"))

    assert (item.title, item.author) == (title, "René")
    assert item.url == item.guid == "https://example.org/é"


def test_a_page_outranks_its_servers_default_label():
    body = f'<meta charset="windows-1251"><title>{RUSSIAN}</title>'.encode("cp1251")

    assert headline(parse_page(body, "text/html; charset=ISO-8859-1")) == RUSSIAN


@pytest.mark.parametrize(
    ("written", "title"),
    [("CafÃ© â€“ open", "Café – open"), ("IRMÃ — SÃO", "IRMÃ — SÃO"), ("It&#146;s on", "It’s on")],
)
def test_text_that_the_publisher_misread_is_restored(written, title):
    assert only_item(rss(f"<title>{written}</title>")).title == title
