from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from aggregator.cli.invocation import new_app
from aggregator.cli.output import print_json
from aggregator.errors import InputError
from aggregator.pages.article import read_article
from aggregator.pages.markup import MAX_PAGE_MEGABYTES, web_address
from aggregator.textfiles import read_file

app = new_app()


@app.command()
def links(
    file: Annotated[Path, typer.Argument(help="The page, saved as HTML.")],
    url: Annotated[str, typer.Option(help="The page's own address, against which its links are resolved.")],
) -> None:
    """Print a saved page's related links, one JSON object a line."""
    if not web_address(url, ""):
        raise InputError("--url should be a web address, such as https://example.org/article.")
    body = read_file(file, MAX_PAGE_MEGABYTES)
    try:
        article = read_article(body, url.strip())
    except InputError as error:
        raise InputError(f"Cannot use {file}: {error}") from error
    for link in article.links:
        print_json(asdict(link))
