import random

import pytest

from aggregator.search.expressions import read_expression

re2 = pytest.importorskip("re2")

# Mostly what RE2 and Rust's engine read differently.
PIECES = r"""
a b K é 1 - - ] [ [ ] [^ ^ $ . | ( ) ( ) (?: (?-i)b (?s). (?m)^ (?-i: (?P<n> (?<1> * + ? *? {2} {1,2}
{,2} {2,} { } {01} && ~~ -- \d \D \w \W \s \S \b \A \z \Q \E \< \> \_ \- \. \\ \/ \] \0 \101 \x41 \x{e9}
\pL \p{Greek} \p{^Greek} \pN [:alpha:] [:^digit:] \n # : ,
"""
CHARACTERS = 'abABkKé\u00a0É1٣-][^$.{},&~<>_\\/" \nα#:2'


def test_a_pattern_means_what_it_does_to_re2():
    options = re2.Options()
    options.case_sensitive = options.log_errors = False
    chance, compared = random.Random(1), 0
    for _ in range(800):
        pattern = "".join(chance.choices(PIECES.split(), k=chance.randint(1, 6)))
        try:
            theirs = re2.compile(pattern, options)
        except re2.error:
            continue
        ours = read_expression(pattern).compile()
        compared += 1
        for _ in range(10):
            text = "".join(chance.choices(CHARACTERS + pattern * 3, k=chance.randint(0, 5)))
            assert ours(text) == bool(theirs.search(text)), (pattern, text)

    assert compared > 300


@pytest.mark.parametrize(
    ("pattern", "held", "not_held"),
    [
        (r"\Q[ad]\E", "An [AD] for soap", "a"),
        (r"\<b\>", "<b>", "a b c"),
        (r"^\w+$", "plain", "café"),
        (r"[[(]sponsored[])]", "[Sponsored]", "sponsored"),
        (r"[\w-.]+@", "-@", " @"),
        ("a{,2}", "a{,2}", "aa"),
        ("(?-i)US|talks", "US", "Talks with us"),
    ],
)
def test_patterns_that_rust_would_read_otherwise(pattern, held, not_held):
    holds = read_expression(pattern).compile()

    assert holds(held) and not holds(not_held)
