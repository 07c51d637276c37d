"""An invented day of news, and the shortest way from documents to stories."""

import json
from datetime import UTC, datetime, timedelta

from aggregator.grouping.batch import score_batch
from aggregator.grouping.documents import Document
from aggregator.grouping.linkage import form_stories
from aggregator.grouping.text.profiles import analyse
from aggregator.values import Method

MORNING = datetime(2026, 3, 2, 6, tzinfo=UTC)

BRIDGE = (
    "Harbour bridge shut after inspectors find cracks|Commuters in Port Averil face months of detours "
    "while engineers examine the girders.",
    "Port Averil closes cracked bridge|Engineers found cracks in the harbour crossing's girders during "
    "an inspection.",
    "Cracks close Port Averil's harbour bridge for months|Inspectors ordered the bridge shut, and "
    "commuters were told to expect detours.",
)
VOLCANO = (
    "Mount Kessara erupts, forcing 4,000 to flee|Lava is flowing towards the village of Dunmarrow.",
    "Dunmarrow evacuated as Kessara eruption begins|About 4,000 villagers fled the lava overnight.",
)
OTHER_NEWS = (
    "Orchestra appoints a new conductor|She takes up the baton in autumn with a cycle of symphonies.",
    "Wheat harvest beats every forecast|A mild spring left farmers with fuller barns than expected.",
    "Goalkeeper retires aged forty|He kept more clean sheets than anyone in the league's history.",
    "Comet will be visible next week|Astronomers advise looking east an hour before sunrise.",
    "Port Averil bakery wins national prize|Judges praised its rye loaf and its apprentices.",
    "Museum returns bronze statues|The figures go back to the temple they were taken from.",
)


def document(number, news, *, source=None, hours=None, url=None, links=()):
    """`news` is a title, or a title and a summary with a bar between them."""
    title, _, text = news.partition("|")
    source = source or f"paper{number}"
    published = MORNING + timedelta(hours=number / 4 if hours is None else hours)
    url = f"https://{source}.example.org/{1000 + number}" if url is None else url
    return Document(number, source, published, title, text, url, links)


def day(*news):
    return [document(number, each) for number, each in enumerate(news or (*BRIDGE, *VOLCANO, *OTHER_NEWS))]


def pairs_of(documents, method=Method.TUNED, **options):
    return score_batch([analyse(each, method) for each in documents], [], method, **options)


def score_of(documents, first=0, second=1, **options):
    scores = {(pair.first, pair.second): pair.score for pair in pairs_of(documents, **options)}
    return scores.get((first, second), 0)


def stories_of(documents, method=Method.TUNED, **options):
    """The stories of two items or more."""
    groups = form_stories([each.id for each in documents], pairs_of(documents, method, **options))
    return [group for group in groups if len(group) > 1]


def labelled_lines(documents, stories=((0, 1, 2), (3, 4))):
    labels = {member: f"story{story[0]}" for story in stories for member in story}
    return [
        json.dumps(
            {
                "id": f"item{each.id}",
                "source": each.source,
                "published": each.published.strftime("%Y-%m-%dT%H:%M:%SZ"),
                "title": each.title,
                "summary": each.text,
                "url": each.url,
                "story": labels.get(each.id, f"alone{each.id}"),
            },
            ensure_ascii=False,
        )
        for each in documents
    ]
