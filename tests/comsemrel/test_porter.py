import subprocess
import sys

from aggregator.comsemrel import porter

WORDS = ["blorfing", "skies", "dying", "covid", "relational", "tiktokers", "as", "naïvetés", "hopefulli"]

ALONE_THEN_WHOLE = f"""
import sys
from aggregator.comsemrel.porter import porter_stemmer
ours = [porter_stemmer()(word) for word in {WORDS}]
assert not {{"nltk", "scipy", "numpy"}} & {{name.partition(".")[0] for name in sys.modules}}

sys.modules.update(scipy=None, sklearn=None)  # nltk does without them, and starts sooner
import nltk
assert ours == [nltk.PorterStemmer().stem(word) for word in {WORDS}]
"""


def test_stems_are_nltks_own_and_nltk_is_not_imported_for_them():
    done = subprocess.run([sys.executable, "-c", ALONE_THEN_WHOLE], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr


def test_an_nltk_that_cannot_be_run_alone_is_imported_whole(monkeypatch):
    monkeypatch.setattr(porter, "find_spec", lambda name: None)
    assert porter.porter_stemmer.__wrapped__()("blorfing") == "blorf"
