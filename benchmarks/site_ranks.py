"""Whether PageRank or HITS over the citations between sites beats simpler rules, on labelled days with links.

    python benchmarks/site_ranks.py DAY.jsonl...

Originals: of a story's reports on several sites, pick the one that the others link to, or else the earliest.
The story's own links are left out of the graph. Ties share the credit.

Suggestions: hide a site that the reader follows, with its items, and see where it comes among the sites that
the other items cite. Only sites that are then still cited count.
"""

import sys
from collections import Counter, defaultdict
from pathlib import Path
from statistics import fmean

from aggregator.comsemrel import url_words
from aggregator.crawling.link_graph import MAX_CITATIONS, address_key
from aggregator.discovery.cited_sites import may_have_feed
from aggregator.discovery.ranking import Prospect, blend, rank
from aggregator.discovery.reader_profile import Vocabulary
from aggregator.evaluation.labelled import read_news_file
from aggregator.links.graph import LinkGraph
from aggregator.links.standing import hits, pagerank
from aggregator.values.interests import site_of


def links_of(item):
    return item.links[0][:MAX_CITATIONS] if item.links else ()


def standings(items):
    graph = LinkGraph((site_of(item.url), site_of(link.url)) for item in items for link in links_of(item))
    return {"PageRank": pagerank(graph), "HITS": hits(graph).authorities}


def originals(news, results):
    stories = defaultdict(list)
    for item, story in zip(news.documents, news.stories, strict=True):
        stories[story].append(item)
    for reports in stories.values():
        if len({site_of(item.url) for item in reports}) < 2:
            continue
        ids = {item.id for item in reports}
        by_site = standings(item for item in news.documents if item.id not in ids)
        rules = {
            name: [ranks.get(site_of(each.url), 0) for each in reports] for name, ranks in by_site.items()
        }
        rules["chance"] = [0] * len(reports)
        earliest = [-item.published.timestamp() for item in reports]
        cited = {
            address_key(link.url)
            for item in reports
            for link in links_of(item)
            if site_of(link.url) != site_of(item.url)
        } - {None}
        for aim, right, tried in (
            ("is the earliest", [time == max(earliest) for time in earliest], rules),
            (
                "is linked to",
                [address_key(each.url) in cited for each in reports],
                rules | {"earliest": earliest},
            ),
        ):
            if any(right):
                for name, scores in tried.items():
                    picked = (good for good, score in zip(right, scores, strict=True) if score == max(scores))
                    results[f"The pick {aim}", name].append(fmean(picked))


def suggestions(news, results):
    vocabulary, feeds = Vocabulary(), defaultdict(list)
    for item in news.documents:
        feeds[item.source].append(item)
    homes = {
        feed: Counter(site_of(each.url) for each in items).most_common(1)[0][0]
        for feed, items in feeds.items()
    }
    read = {
        feed: vocabulary.vectors([(each.title, each.text[:300]) for each in items])
        for feed, items in feeds.items()
    }
    mentions = [
        (homes[item.source], url, vocabulary.vectors([(" ".join([anchor, *url_words(url)]), "")])[0])
        for item in news.documents
        for url, anchor in [(item.url, item.title), *((link.url, link.anchor) for link in links_of(item))]
        if anchor and may_have_feed(url)
    ]
    for hidden in set(homes.values()):
        followed = set(homes.values()) - {hidden}
        cited = defaultdict(dict)
        for home, url, vector in mentions:
            if home != hidden and site_of(url) not in followed:
                cited[site_of(url)][url] = vector
        if hidden not in cited:
            continue
        profile = blend((vector, 1) for feed in feeds if homes[feed] != hidden for vector in read[feed])
        vectors = {
            site: blend((vector, 1) for vector in [*urls.values()][:10]) for site, urls in cited.items()
        }
        counts = {site: len(urls) for site, urls in cited.items()}
        graph = LinkGraph((home, site_of(url)) for home, url, _ in mentions if home != hidden)
        for name, support in (
            ("citations", counts),
            ("PageRank", pagerank(graph)),
            ("HITS", hits(graph).authorities),
        ):
            scale = sum(counts.values()) / sum(support[site] for site in cited)
            ranked = rank(
                profile, [Prospect(site, vectors[site], scale * support[site], 0, 0) for site in cited]
            )
            for how, order in (
                ("with the profile", [each.site for each in ranked]),
                ("alone", sorted(cited, key=lambda site: (-support[site], site))),
            ):
                results[f"The hidden site is in the first ten, {how}", name].append(order.index(hidden) < 10)


if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    results = defaultdict(list)
    for file in sys.argv[1:]:
        news = read_news_file(Path(file), labelled=True)
        originals(news, results)
        suggestions(news, results)
    for (question, rule), outcomes in sorted(results.items()):
        print(f"{question}, by {rule}: {fmean(outcomes):.0%} of {len(outcomes)}")
