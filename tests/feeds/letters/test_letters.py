from base64 import b64encode
from email.message import EmailMessage

import pytest
from lxml import html

from aggregator.feeds.letters.reading import read_letter
from tests.support.dovecot import letter
from tests.support.factory import NOON

PICTURE = b"\x89PNG" + bytes(range(256))
LAID_OUT = """<?xml version="1.0"?><html><head><title>4</title><style>p { color: red }</style></head><body>
<div style="display:none;max-height:0">A teaser for the inbox &zwnj;&nbsp;&zwnj;</div>
<table width=600><tr><th><table role=presentation>
<tr><td><h1>Bridge closes</h1><img src="cid:bridge%40town" alt="The bridge"></td></tr>
<tr><td>&nbsp;</td></tr><tr><td>1.</td><td>Ferries run instead.</td></tr>
<tr><td><img src="https://town.example/open/ferry.jpg" width=600></td></tr>
<tr><td><table><tr><td>Monday</td><td>7:00</td></tr><tr><td>Tuesday</td><td>8:00</td></tr></table></td></tr>
</table></th></tr></table><a href="https://town.example/leave?u=1">Unsubscribe</a><script>evil()</script>
<img src="https://t.example/a.gif" width=1 height=1><img src="https://t.example/b" style="height:1px">
<img src="https://t.example/wf/open?upn=1"><img src="https://t.example/c" width=2 height=2></body></html>"""


def read(mail):
    return read_letter(bytes(mail), NOON)


def test_layout_and_pixels_go_while_pictures_and_data_stay():
    mail = letter("Issue 4", LAID_OUT)
    mail.get_payload()[1].add_related(PICTURE, "image", "png", cid="<bridge@town>")
    mail.add_attachment(b"%PDF", "application", "pdf", filename="<b>times.pdf")

    item = read(mail).item

    page = html.fromstring(item.content)
    inline = f"data:image/png;base64,{b64encode(PICTURE).decode()}"
    assert page.xpath("//img/@src") == [inline, "https://town.example/open/ferry.jpg"]
    assert page.xpath("//td/text()") == ["Monday", "7:00", "Tuesday", "8:00"]
    assert item.text.splitlines() == [
        "Bridge closes",
        "1. Ferries run instead.",
        "Monday 7:00",
        "Tuesday 8:00",
        "Attached, and left in your mailbox: <b>times.pdf",
    ]
    assert (item.url, len(page.xpath("//p[contains(., 'Ferries')]"))) == ("", 1)


@pytest.mark.parametrize(
    ("body", "text"),
    [
        ("<html><body> </body></html>", "Your mail program shows no HTML."),
        ("<html><body>One</body></html><p>Two</p>", "One\nTwo"),
        ("<table><tr><td>" * 100 + "Deep", "Deep"),
        ("<meta charset=koi8-r><p>Café</p>", "Café"),
    ],
    ids=range(4),
)
def test_no_words_are_lost_to_odd_html(body, text):
    assert read(letter("Issue", body)).item.text == text


def test_plain_text_in_any_charset_keeps_the_picture_beside_it():
    mail = EmailMessage()
    mail.set_content("Zażółć <b> https://town.example/a\n\nSecond.", charset="iso-8859-2", cte="base64")
    mail.add_attachment(PICTURE, "image", "png", disposition="inline")

    item = read(mail).item

    assert item.text == "Zażółć <b> https://town.example/a\nSecond."
    assert (item.content.count("data:image/png"), item.published) == (1, NOON)


@pytest.mark.parametrize(
    ("header", "sender", "name"),
    [
        ("Crier <Crier@Town.example>", "crier@town.example", "Crier"),
        ("Crier, The <crier@town.example>", "crier@town.example", "Crier, The"),
        ('"bank@money.example" <crier@town.example>', "crier@town.example", "bank@money.example"),
        ("=?utf-8?q?Caf=C3=A9?=\r\n <crier@town.example>", "crier@town.example", "Café"),
        ("Café <crier@town.example>", "crier@town.example", "Café"),
        ("crier@town.example (The Crier)", "crier@town.example", "The Crier"),
        ('"<', "unknown@sender.invalid", ""),
    ],
)
def test_the_sender_is_found_however_it_is_written(header, sender, name):
    found = read(f"From: {header}\r\nMessage-ID: <[\r\nSubject: =?x?q?=ff?= Hi\0\r\n\r\nText".encode())

    assert (found.sender, found.sender_name, found.item.text) == (sender, name, "Text")
    assert found.item.title.encode().endswith(b"Hi")


@pytest.mark.parametrize(
    ("header", "body", "url"),
    [
        ("<mailto:bye@town.example>, <https://town.example/bye>", LAID_OUT, "https://town.example/bye"),
        ("<mailto:bye@town.example>", LAID_OUT, "https://town.example/leave?u=1"),
        ("<mailto:bye@town.example>", "", "mailto:bye@town.example"),
        (f"<https://town.example/{'x' * 200}>", "", f"https://town.example/{'x' * 200}"),
        ("<javascript:evil()>", "", ""),
    ],
    ids=range(5),
)
def test_the_link_to_unsubscribe(header, body, url):
    assert read(letter("Issue", body, List_Unsubscribe=header)).unsubscribe_url == url


def test_small_print_is_shown_but_not_compared():
    body = (
        "<p>Was this email forwarded to you? Sign up.</p><p>Prune <a href='https://town.example/a'>apples</a>.</p>"
        "<p>You are receiving this email as a member.</p><a href='https://list.example/u'>Unsubscribe</a>"
    )

    item = read(letter("Winter", body)).item

    assert (item.text, [each.url for each in item.links]) == ("Prune apples.", ["https://town.example/a"])
    assert "as a member" in item.content


def test_an_opening_that_speaks_of_opting_out_is_no_small_print():
    opening = "From Monday, growers can opt out of the orchard levy, " + "and the council is not pleased " * 3

    item = read(letter("Levy", f"<p>{opening}</p><p>Unsubscribe</p>")).item

    assert item.text == opening.strip()


def test_a_picture_used_over_and_over_cannot_swell_a_letter():
    mail = letter("Issue", '<img src="cid:a">' * 100)
    mail.get_payload()[1].add_related(PICTURE * 4000, "image", "png", cid="<a>")

    assert read(mail).item.content.count("<img") == 4
