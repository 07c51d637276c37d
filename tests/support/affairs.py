"""Invented running affairs, and a reader whose topics the real worker forms."""

from collections import defaultdict
from datetime import timedelta

from aggregator.store.reading.stories import every_story
from aggregator.store.topics.membership import current_topic_id
from tests.support.factory import NOON
from tests.support.grouped_reports import ReadingRoom

# Each is a story of its own.
QUAKE = [
    (
        "Earthquake strikes Valdoria, toppling homes in Kesmir",
        "A strong earthquake shook southern Valdoria before dawn. Buildings fell across the city of Kesmir.",
    ),
    (
        "Girl pulled alive from Kesmir rubble two days after Valdoria earthquake",
        "Rescuers with dogs tunnelled for eleven hours to reach a child trapped by the earthquake in Kesmir.",
    ),
    (
        "Donors pledge millions for Valdoria earthquake survivors",
        "A conference promised tents and loans for Kesmir, which the earthquake in Valdoria ruined.",
    ),
    (
        "Builders arrested over Kesmir towers that fell in Valdoria earthquake",
        "Prosecutors in Valdoria say contractors used poor concrete in Kesmir blocks lost to the earthquake.",
    ),
    (
        "Why was the Valdoria earthquake so destructive in Kesmir?",
        "Geologists explain how a shallow fault and soft soil under Kesmir worsened Valdoria's earthquake.",
    ),
]
TRIAL = [
    (
        "Jury chosen for Orrin Halvek's fraud trial over Brightmint collapse",
        "Jurors will decide whether Orrin Halvek, founder of the Brightmint exchange, committed fraud.",
    ),
    (
        "Former accountant testifies against Halvek at Brightmint trial",
        "A witness told the fraud trial that Orrin Halvek ordered her to hide Brightmint's losses.",
    ),
]


class TopicRoom(ReadingRoom):
    def arrive(self, *reports, hours_apart=80, start=NOON):
        """Groups each in turn, by default too far apart for one story. Returns their entries' ids."""
        ids = []
        for number, report in enumerate(reports):
            ids.append(self.publish(report, published=start + timedelta(hours=hours_apart * number)))
            self.group()
        return ids

    def topics(self, user=None):
        """Each topic's story ids, once the worker is done."""
        self.group()
        found = defaultdict(list)
        with self.database.read() as db:
            for story in every_story(db, (user or self.user).id):
                assert {entry.topic_id for entry in story.entries} == {story.topic_id}
                found[story.topic_id].append(story.id)
        return sorted(map(sorted, found.values()))

    def topic_id(self, any_id, user=None):
        with self.database.read() as db:
            return current_topic_id(db, (user or self.user).id, any_id)

    def do(self, action, *arguments, user=None):
        with self.database.write() as db:
            return action(db, (user or self.user).id, *arguments)
