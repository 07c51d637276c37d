"""One invented earthquake, as very many outlets would word it."""

import random
import re

from tests.support.reports import document

_QUAKE = (
    "(powerful earthquake/strong quake/major earthquake/magnitude 7.1 earthquake/deadly quake/earthquake)"
)
_HITS = "(hits/strikes/rocks/shakes/devastates)"
_PLACE = "(Kessara/northern Kessara/Kessara coast/Kessara's north/Dunmarrow)"
_TOLL = (
    "(dozens dead/at least 40 killed/scores feared dead/hundreds injured/buildings collapse/thousands flee)"
)
_TITLES = (
    f"{_QUAKE} {_HITS} {_PLACE}, {_TOLL}",
    f"{_TOLL} as {_QUAKE} {_HITS} {_PLACE}",
    f"{_PLACE} {_QUAKE}: {_TOLL}",
    f"{_TOLL} after {_QUAKE} in {_PLACE}",
    f"(rescuers search rubble/search for survivors/emergency declared) after {_QUAKE} {_HITS} {_PLACE}",
    f"{_QUAKE} {_HITS} {_PLACE}",
)
_SENTENCES = (
    "A (powerful/strong/magnitude 7.1) (earthquake/quake/tremor) (struck/hit/shook) "
    "(the city of Dunmarrow/northern Kessara/Dunmarrow in Kessara) (early on Monday/before dawn/overnight).",
    "(Officials/Authorities/Police/Local media) (said/reported/confirmed) "
    "(dozens of people/at least 40 people/many residents) (had died/were killed/were missing).",
    "(Rescue teams/Firefighters/Volunteers/Soldiers) (are searching/dug through/combed) "
    "(the rubble/collapsed buildings/ruined homes).",
    "(Power/Water/Rail service) was (cut/disrupted) (across the region/in several towns).",
    "The (president/government/governor) (declared an emergency/appealed for aid/promised help).",
)


def outlets(count, seed=0):
    """Over six hours."""
    chooser = random.Random(seed)

    def report():
        text = " ".join(chooser.sample(_SENTENCES, chooser.choice((1, 2, 2, 3))))
        news = f"{chooser.choice(_TITLES)}|{text}"
        news = re.sub(r"\((.*?)\)", lambda choices: chooser.choice(choices[1].split("/")), news)
        return news[0].upper() + news[1:]

    return [document(number, report(), hours=6 * number / count) for number in range(count)]
