from collections.abc import Iterator
from dataclasses import asdict
from typing import Annotated

import typer

from aggregator.cli.experiment import EpsilonOption, experiment, table
from aggregator.cli.invocation import JsonOption, UserOption, invocation, new_app
from aggregator.cli.output import print_json, print_table, printable
from aggregator.comsemrel import Concept, Hyperlink, Item, Neighbourhood, TextComparison, Weight, concept_name
from aggregator.crawling.link_graph import update_link_graph
from aggregator.lab import tools
from aggregator.lab.pages import GraphComparison, compare_in_graph
from aggregator.lab.taxonomy import ancestors
from aggregator.store.engine.database import Connection
from aggregator.store.reading.stories import get_entry

app = new_app("Try the measures on words, texts, hyperlinks, pages and items.")

AlphaOption = Annotated[float, typer.Option(help="The address's share in comparing two hyperlinks.")]
Two = tuple[str, str]
LinksOption = Annotated[
    list[str] | None,
    typer.Option(metavar="'URL ANCHOR'", help="Repeatable. Begin with > or >> to go deeper."),
]

_PARTS = ("title", "description", "link", "item", "combined")


@app.command()
def word(word: str, epsilon: EpsilonOption = 1, as_json: JsonOption = False) -> None:
    """Draw a word's neighbourhood."""
    found = tools.word_neighbourhood(word, epsilon)
    if as_json:
        for concept, distance in found.distances.items():
            leaving = (edge for edge in found.edges if edge.source == concept)
            edges = [{"relation": edge.relation, "concept": concept_name(edge.target)} for edge in leaving]
            print_json({"concept": concept_name(concept), "distance": distance, "edges": edges})
    else:
        centre = tools.word_concept(word)
        print(printable(concept_name(centre)), *_branches(found, centre, {centre}), sep="\n")


@app.command()
def enclosure(first: str, second: str, epsilon: EpsilonOption = 1, as_json: JsonOption = False) -> None:
    """How far each of two words encloses the other."""
    found = tools.compare_words(first, second, epsilon)
    if as_json:
        print_json(asdict(found))
        return
    for line in (
        f"ES({found.first}, {found.second}) = {found.forward:.3f}",
        f"ES({found.second}, {found.first}) = {found.backward:.3f}",
        f"Around both: {', '.join(found.shared) or 'nothing'}",
        f"Only around {found.first}: {', '.join(found.only_first) or 'nothing'}",
        f"Only around {found.second}: {', '.join(found.only_second) or 'nothing'}",
    ):
        print(printable(line))


@app.command()
def words(first: str, second: str, as_json: JsonOption = False) -> None:
    """Compare two words in WordNet's hierarchy, and draw the way up from each."""
    scores, above = tools.compare_in_hierarchy(first, second)
    if as_json:
        print_json({_key(measure.name): score for measure, score in scores})
        return
    print_table(
        ("Measure", "Score", ""), ((each.name, _figure(score), each.meaning) for each, score in scores)
    )
    if above is None:
        print("\nThese words have no ancestor in common.")
        return
    for concept in (each for each, distance in above.distances.items() if not distance):
        own = Neighbourhood(dict(ancestors(int(concept)).items()), above.edges)
        print("", concept_name(concept), *_branches(own, concept, {concept}), sep="\n")


@app.command()
def texts(first: str, second: str, epsilon: EpsilonOption = 1, as_json: JsonOption = False) -> None:
    """The similarity of two texts, with both vectors."""
    found = tools.compare_texts(first, second, epsilon)
    if as_json:
        print_json(_as_row(found))
    else:
        _print_vectors("TextSim", found)


@app.command()
def links(
    first: str,
    second: str,
    anchors: Annotated[Two, typer.Option(metavar="FIRST SECOND", help="Their anchor texts.")] = ("", ""),
    epsilon: EpsilonOption = 1,
    alpha: AlphaOption = 0.5,
    as_json: JsonOption = False,
) -> None:
    """The similarity of two hyperlinks. Neither is visited."""
    found = tools.compare_hyperlinks(
        Hyperlink(first, anchors[0]), Hyperlink(second, anchors[1]), epsilon, alpha
    )
    if as_json:
        print_json({"score": found.score, "urls": _as_row(found.urls), "anchors": _as_row(found.anchors)})
    else:
        _print_vectors("Addresses", found.urls)
        _print_vectors("Anchor texts", found.anchors)
        print(f"Sim = {found.score:.3f}")


@app.command()
def pages(
    context: typer.Context, first: str, second: str, user: UserOption = None, as_json: JsonOption = False
) -> None:
    """Compare two pages by the links of your items around them. Neither is visited."""
    database, reader = invocation(context).database, invocation(context).user(user)
    update_link_graph(database)
    with database.read() as db:
        found = tools.compare_pages(db, reader.id, first, second)
    if as_json:
        print_json(_graph_row(found))
    else:
        _print_graph(found)


@app.command()
def items(
    context: typer.Context,
    first: int,
    second: int,
    epsilon: EpsilonOption = 1,
    alpha: AlphaOption = 0.5,
    user: UserOption = None,
    as_json: JsonOption = False,
) -> None:
    """Compare two of your items, by the ids that `aggregator items` shows."""
    database, reader = invocation(context).database, invocation(context).user(user)
    update_link_graph(database)
    with database.read() as db:
        a, b = (tools.stored_item(db, get_entry(db, reader.id, entry_id)) for entry_id in (first, second))
        _print_items(db, reader.id, (a, b), epsilon, alpha, as_json)


@app.command()
def typed(
    context: typer.Context,
    first_title: str,
    second_title: str,
    descriptions: Annotated[Two, typer.Option(metavar="FIRST SECOND")] = ("", ""),
    urls: Annotated[Two, typer.Option(metavar="FIRST SECOND")] = ("", ""),
    first_link: LinksOption = None,
    second_link: LinksOption = None,
    epsilon: EpsilonOption = 1,
    alpha: AlphaOption = 0.5,
    user: UserOption = None,
    as_json: JsonOption = False,
) -> None:
    """Compare two items that you type in. No address is visited."""
    a = tools.typed_item(first_title, descriptions[0], urls[0], first_link or ())
    b = tools.typed_item(second_title, descriptions[1], urls[1], second_link or ())
    database, reader = invocation(context).database, invocation(context).user(user)
    update_link_graph(database)
    with database.read() as db:
        _print_items(db, reader.id, (a, b), epsilon, alpha, as_json)


app.command()(experiment)
app.command()(table)


def _branches(found: Neighbourhood, concept: Concept, drawn: set[Concept]) -> Iterator[str]:
    """A concept that two ways lead to is opened once, on the shorter."""
    leaving = [edge for edge in found.edges if edge.source == concept]
    for edge in leaving:
        fork, trunk = ("└─", "   ") if edge is leaving[-1] else ("├─", "│  ")
        yield f"{fork} {edge.relation}: {concept_name(edge.target)}"
        if edge.target not in drawn and found.distances[edge.target] > found.distances[concept]:
            drawn.add(edge.target)
            yield from (trunk + line for line in _branches(found, edge.target, drawn))


def _as_row(found: TextComparison) -> dict[str, object]:
    return {
        "score": found.score,
        "concepts": [concept_name(concept) for concept in found.concepts],
        "first": [weight.value for weight in found.first],
        "second": [weight.value for weight in found.second],
    }


def _print_vectors(name: str, found: TextComparison) -> None:
    def cells(weights: tuple[Weight, ...]) -> list[str]:
        return [f"{weight.value:.3f} {weight.word}" for weight in weights]

    print(f"{name} = {found.score:.3f}\n")
    if found.concepts:
        rows = zip(map(concept_name, found.concepts), cells(found.first), cells(found.second), strict=True)
        print_table(("Concept", "First", "Second"), rows)
        print()


def _print_items(
    db: Connection, user_id: int, both: tuple[Item, Item], epsilon: int, alpha: float, as_json: bool
) -> None:
    depths = tools.compare_at_each_depth(*both, epsilon, alpha)
    graph = compare_in_graph(db, user_id, *both)
    titles = tools.compare_titles_in_hierarchy(*both)
    rows = [{part: getattr(row.scores, part, None) for part in _PARTS} for row in depths]
    if as_json:
        by_titles = {_key(measure.name): score for measure, score in titles}
        print_json({"depths": rows, **by_titles, **_graph_row(graph)})
        return
    print_table(
        ("Depth", "Links", *map(str.capitalize, _PARTS)),
        (
            (depth, "{} and {}".format(*counts), *map(_figure, row.values()))
            for (depth, counts, _), row in zip(depths, rows, strict=True)
        ),
    )
    print()
    print_table(("Titles in WordNet", "Score"), ((each.name, _figure(score)) for each, score in titles))
    print()
    _print_graph(graph)


def _graph_row(found: GraphComparison) -> dict[str, object]:
    refused = [_key(each.measure) for each in found.scores if each.refusal]
    return {**{_key(each.measure): each.score for each in found.scores}, "refused": refused}


def _print_graph(found: GraphComparison) -> None:
    rows = (
        (each.measure, "too large" if each.refusal else _figure(each.score), each.refusal or each.meaning)
        for each in found.scores
    )
    print_table(("By links alone", "Score", "How far"), rows)
    for alike in found.by_grounds():
        print(f"\nThe links behind {', '.join(each.measure for each in alike)}:")
        for source, target in alike[0].links:
            print(printable(f"  {found.names[source]} → {found.names[target]}"))
        if any(each.more_links for each in alike):
            print("  and more")


def _key(measure: str) -> str:
    return measure.lower().replace("-", "_").replace(" ", "_")


def _figure(score: float | None) -> str:
    return "-" if score is None else f"{score:.3f}"
