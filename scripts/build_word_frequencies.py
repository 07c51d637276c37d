"""Rebuild aggregator/grouping/data/frequencies.npz. Needs `pip install wordfreq`.

The table holds, for each word that is used at least four times in a million in some language, the word's
CRC-32, the language's position in LANGUAGES, and ten times its Zipf frequency.
"""

import numpy as np
import wordfreq

from aggregator.grouping.text.languages import FREQUENCIES_FILE, LANGUAGES, key_of

RAREST = 3.6


def main() -> None:
    rows = sorted(
        (key_of(word), position, round(zipf * 10))
        for position, language in enumerate(LANGUAGES)
        for centibels, words in enumerate(wordfreq.get_frequency_list(language, "small"))
        if (zipf := 9 - centibels / 100) >= RAREST
        for word in words
        if not any(letter.isdigit() for letter in word)
    )
    keys, languages, zipfs = np.array(rows).T
    np.savez_compressed(
        FREQUENCIES_FILE,
        steps=np.diff(keys, prepend=0).astype(np.uint32),
        languages=languages.astype(np.uint8),
        zipfs=zipfs.astype(np.uint8),
    )


if __name__ == "__main__":
    main()
