from pathlib import Path
from typing import Annotated

import typer

from aggregator.cli.invocation import invocation, new_app
from aggregator.cli.news_files import MethodOption, WeightsOption, replay_file
from aggregator.cli.output import print_json
from aggregator.evaluation.labelled import read_news_file
from aggregator.evaluation.topics import TopicReader
from aggregator.grouping.linkage import THRESHOLDS
from aggregator.grouping.topics.judging import shipped_judge
from aggregator.values import Strictness

app = new_app()


@app.command()
def group(
    context: typer.Context,
    file: Annotated[Path, typer.Argument(help="JSON Lines of id, source, published, title, summary, url.")],
    method: MethodOption = None,
    strictness: Strictness = Strictness.BALANCED,
    weights: WeightsOption = None,
) -> None:
    """Group a file of items into stories and topics, as polling would. Needs no database."""
    news = read_news_file(file)
    reader = TopicReader(THRESHOLDS[strictness], shipped_judge())
    replay_file(invocation(context).settings, news, method, weights, reader)
    topic_of = reader.topics.topic_of()
    for position, item_id in enumerate(news.ids):
        story, topic = news.ids[reader.story_of[position]], news.ids[topic_of[position]]
        print_json({"id": item_id, "story": story, "topic": topic})
