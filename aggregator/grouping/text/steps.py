"""The steps by which an affair moves on: an arrest, a verdict, a launch. Each is news in itself.

English has the most words here, then German.
"""

from collections.abc import Sequence
from enum import IntFlag

from aggregator.grouping.text.terms import BREAKS


class Step(IntFlag):
    NONE = 0
    AWAITED = 1  # not a step, but the wait for one
    ARREST = 1 << 1
    CHARGE = 1 << 2
    VERDICT = 1 << 3
    SENTENCE = 1 << 4
    APPEAL = 1 << 5
    DEATH = 1 << 6
    FINDING = 1 << 7
    FREEING = 1 << 8
    DEPARTURE = 1 << 9
    END = 1 << 10
    SETBACK = 1 << 11
    APPROVAL = 1 << 12
    REFUSAL = 1 << 13
    RESULT = 1 << 14
    LAUNCH = 1 << 15
    DEAL = 1 << 16
    IMPACT = 1 << 17
    LAWSUIT = 1 << 18
    RECALL = 1 << 19


# Outlets use these words loosely, so they mark a development only after a report that awaited one.
LOOSELY_WORDED = Step.RESULT | Step.LAUNCH | Step.DEAL | Step.IMPACT

# Words and two-word phrases that report a step. Those after the bar only show that it is known.
_WORDS = {
    Step.AWAITED: """will could may might eyes eyeing nears nearing chases chasing aims hopes plans mulls
        weighs considers considering prepares preparing braces bracing awaits awaiting threatens looms looming
        poised expected expects likely tipped slated upcoming leak leaks leaked rumor rumors rumored rumour
        rumours rumoured teases teased approaches approaching towards toward countdown preview set_to set_for
        due_to about_to ahead_of close_to closes_in closing_in on_course on_track on_verge the_verge the_brink
        in_talks to_vote to_decide to_rule to_face away_from short_of soll sollen könnte droht plant
        erwartet""",
    Step.ARREST: """arrest arrests arrested detain detains detained apprehended in_custody festnahme
        festgenommen verhaftet gefasst | custody held hold holds caught captured detention charged jailed""",
    Step.CHARGE: """charged indicted indicts angeklagt anklage | charge charges indictment sues suing
        prosecutors""",
    Step.VERDICT: """guilty convicted convicts acquitted acquits verdict cleared_of liable mistrial verurteilt
        freigesprochen freispruch schuldig | conviction sentenced jailed cleared ruled urteil""",
    Step.SENTENCE: "sentenced jailed fined | sentence sentences sentencing prison jail fine fines penalty",
    Step.APPEAL: "overturns quashed appeals | overturned appeal court",
    Step.DEATH: """dies died dead_at is_dead found_dead gestorben stirbt ist_tot | dead death deaths die
        killed kills kill killing fatal deadly toll obituary passed tot tod tote""",
    Step.FINDING: """rescued recovered found_alive found_safe body_found bodies_found remains_found wreckage
        identified gerettet gefunden | found find finds rescues saved discovered named identify""",
    Step.FREEING: "freed pardoned pardons released_from freigelassen | release released releases free",
    Step.DEPARTURE: """resigns resigned quits steps_down stepped_down stands_down sacked ousted rücktritt
        zurückgetreten | resign resignation quit step_down stepping_down leave leaves leaving exit exits
        departure fired fires firing sacks ousts removed dismissed""",
    Step.END: """ends ended resolved restored reopens reopened resume resumes resumed lifted lifts call_off
        calls_off called_off contained back_online averted beendet aufgehoben | end ending reopen lift restore
        fixed""",
    Step.SETBACK: """postponed postpones delayed delays cancelled canceled cancels scrapped scraps scrubbed
        abandons withdraws abgesagt verschoben | delay postpone cancel cancellation scrap withdraw abandoned
        pushed drops called_off calls_off""",
    Step.APPROVAL: """approves approved passes ratifies adopts into_law upholds beschlossen beschließt |
        approve approval pass passed voted backs backed signed signs clears cleared green""",
    Step.REFUSAL: """rejects rejected vetoes vetoed strikes_down votes_down dismisses abgelehnt | reject veto
        block blocks blocked refuses refused denies denied declines declined loses fails throws_out tosses
        turns_away""",
    Step.RESULT: """wins won beats defeats loses elected clinches breaks broke sets smashes surpasses becomes
        gewinnt gewählt | win beat defeat lose break""",
    Step.LAUNCH: """launches launched unveils unveiled introduces debuts releases released announces reveals
        confirms is_official is_here out_now lifts_off blasts_off | launch unveil announce debut release""",
    Step.DEAL: "buys acquires acquired agrees settles reach_deal reaches_deal",
    Step.IMPACT: "landfall slams hits erupts explodes crashes collapses lands",
}
# A sentence with one of these does not say that a step was taken: "no arrests", "if convicted".
_HEDGES = frozenset({"no", "not", "yet", "if", "whether", "would", "faces", "due", "next", "kein", "keine"})


def _table(*, with_hints: bool) -> dict[str, int]:
    table: dict[str, int] = {}
    for step, words in _WORDS.items():
        for word in (words.replace("|", "") if with_hints else words.partition("|")[0]).split():
            table[word] = table.get(word, 0) | step.value
    return table


_REPORTING, _MENTIONING = _table(with_hints=False), _table(with_hints=True)
_PHRASE_STARTS = frozenset(phrase.partition("_")[0] for phrase in _MENTIONING if "_" in phrase)
_TELLING = _MENTIONING.keys() | _PHRASE_STARTS | _HEDGES | BREAKS
_AWAITED = Step.AWAITED.value


def steps_of(title: Sequence[str], text: Sequence[str]) -> tuple[int, int]:
    """From tokens: the steps that the title reports, or else AWAITED, and all that the item knows of."""
    reported = known = 0
    for word, phrase, previous in _telling(title):
        steps = _REPORTING.get(phrase) or _REPORTING.get(word, 0)
        hints = _MENTIONING.get(phrase) or _MENTIONING.get(word, 0)
        if steps & _AWAITED or (hints and previous == "to"):  # what follows has not happened
            reported = reported or _AWAITED
            break
        reported, known = reported | steps, known | hints
    sentence = 0
    for word, phrase, _ in _telling([*text, "."]):
        if word in BREAKS:
            known, sentence = known if sentence & _AWAITED else known | sentence, 0
        elif word in _HEDGES:
            sentence |= _AWAITED
        else:
            sentence |= _MENTIONING.get(phrase) or _MENTIONING.get(word, 0)
    return reported, known


def _telling(tokens: Sequence[str]) -> list[tuple[str, str, str]]:
    """The words that matter here, each with the phrase that it starts and the word before it."""
    words = ["", *(token if token == "May" else token.lower() for token in tokens), ""]
    return [(w, f"{w}_{words[at + 1]}", words[at - 1]) for at, w in enumerate(words) if w in _TELLING]
