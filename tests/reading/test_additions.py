import pytest

from aggregator.reading.additions import Report, additions

LEAD = Report(
    "Port Alder ferry crews end strike after pay deal",
    "<p>Ferry crews in Port Alder ended their nine-day strike on Sunday after the harbour board agreed "
    "a deal that raises pay by six percent, union leader Mara Quillon said.</p>",
)
TITLE = "Ferry strike ends in Port Alder"
COST = "The ferry stoppage cost Dunmarrow's oyster farms 2.4 million crowns, Dr. Ilse Varga estimates."
VOTE = "A ballot on Pier 11 saw 412 ferry deckhands approve and 38 object."


def added(*contents, title=TITLE, lead=LEAD):
    return additions(lead, {number: Report(title, each) for number, each in enumerate(contents)})


def test_new_facts_are_quoted_whole_in_their_own_order_and_only_once():
    article = f"<p>Crews in Port Alder ended their ferry strike. {VOTE} <b>{COST}</b></p>"

    assert added(article, f"<p>{COST}</p>") == {0: [VOTE, COST]}


@pytest.mark.parametrize(
    "content",
    [
        LEAD.content,
        "<p>Mara Quillon said that the Port Alder ferry strike is over: crews accepted 6 percent more.</p>",
        "<p>Elsewhere, Eastmere's choir took 40 pupils to the Verrin cathedral final.</p>",
        f"<figure><figcaption>{COST}</figcaption></figure>",
        f'<p><a href="https://paper.example.org/other">{COST}</a></p>',
        f"<h2>{COST}</h2>",
        "<p>The post Ferry strike ends in Port Alder appeared first on Dunmarrow Evening Lantern Online.</p>",
        "<p>Sign up for 12 weeks of the Dunmarrow Lantern's ferry bulletin, delivered every morning.</p>",
        f"<p>{COST[:-12]}...</p>",
        "<p>She said the ferry stoppage cost Dunmarrow's oyster farms 2.4 million crowns.</p>",
        f"<p>“{COST} More will follow,” a clerk said.</p>",
        "",
    ],
)
def test_what_is_not_news_or_cannot_stand_alone_is_left_out(content):
    assert added(content) == {}


@pytest.mark.parametrize(
    ("title", "old", "new"),
    [
        (
            "Fährstreik in Aldenhafen beendet",
            "Die Besatzungen haben den Fährstreik in Aldenhafen nach neun Tagen beendet.",
            "Der Fährstreik kostete Austernzüchter laut Ilse Varga seit dem 3. März 2,4 Millionen Euro.",
        ),
        (
            "港口渡轮罢工结束",
            "港口渡轮船员结束了持续九天的罢工。",
            "渡轮停航使牡蛎养殖场损失约240万元，商会已经要求赔偿。",
        ),
    ],
)
def test_other_languages_are_cut_into_sentences_too(title, old, new):
    space = " " if " " in old else ""

    assert added(f"<p>{old}{space}{new}</p>", title=title, lead=Report(title, old)) == {0: [new]}
