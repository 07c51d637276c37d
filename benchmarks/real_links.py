"""Write the inputs of `aggregator lab experiment --links` from saved feeds, summaries or article pages.

    python benchmarks/real_links.py feeds FOLDER links.jsonl
    python benchmarks/real_links.py summaries LABELLED.jsonl links.jsonl
    python benchmarks/real_links.py pages FOLDER links.jsonl items.jsonl

`feeds` gives the links in the content of every item in the folder's *.xml files, and `summaries` the
addresses that a labelled file's summaries spell out.

`pages` reads NAME.html.gz beside NAME.json, which holds the page's `url`. Such pages have no story labels, so
each is split in two items that take its related links in turn: the links are real, and the pairs are not.
"""

import gzip
import json
import re
import sys
from pathlib import Path

from aggregator.evaluation.labelled import read_news_file
from aggregator.feeds.parsing import parse_feed
from aggregator.pages.article import read_article


def write(path: str, rows: list[dict[str, str]]) -> None:
    Path(path).write_text("".join(f"{json.dumps(row)}\n" for row in rows), encoding="utf-8")
    print(f"{len(rows)} lines in {path}")


def from_feeds(folder: str, links_file: str) -> None:
    anchors = {
        (item.url, link.url): link.anchor
        for file in sorted(Path(folder).rglob("*.xml"))
        for item in parse_feed(file.read_bytes(), "https://example.org/feed").items
        for link in item.links
        if item.url
    }
    write(
        links_file, [{"page": page, "url": url, "anchor": anchor} for (page, url), anchor in anchors.items()]
    )


def from_summaries(labelled_file: str, links_file: str) -> None:
    links = [
        {"page": item.url, "url": url}
        for item in read_news_file(Path(labelled_file)).documents
        for url in re.findall(r"https?://\S*[\w/]", item.text)
    ]
    write(links_file, links)


def from_pages(folder: str, links_file: str, items_file: str) -> None:
    items, links = [], []
    for number, file in enumerate(sorted(Path(folder).glob("*.html.gz"))):
        url = json.loads(file.with_suffix("").with_suffix(".json").read_bytes())["url"]
        related = read_article(gzip.decompress(file.read_bytes()), url).links
        for half in (0, 1):
            page = f"https://example.org/{number}/{half}"
            items.append({"id": page, "url": page, "story": url, "title": "", "published": "2020-01-01"})
            links += [{"page": page, "url": link.url, "anchor": link.anchor} for link in related[half::2]]
    write(links_file, links)
    write(items_file, items)


if __name__ == "__main__":
    match sys.argv[1:]:
        case ["feeds", folder, links_file]:
            from_feeds(folder, links_file)
        case ["summaries", labelled_file, links_file]:
            from_summaries(labelled_file, links_file)
        case ["pages", folder, links_file, items_file]:
            from_pages(folder, links_file, items_file)
        case _:
            sys.exit(__doc__)
