"""The words that set some passages apart from others."""

from collections import Counter
from collections.abc import Sequence
from math import log

from models_engine.text.tokens import WORD, fold, words


def characteristic_words(passages: Sequence[str], background: Sequence[str], k: int = 12) -> list[str]:
    """The k words most over-represented in `passages`, best first, each in its commonest spelling there.

    A word counts once a passage, so one that is repeated in a single place does not win.
    """
    spellings: Counter[str] = Counter()
    inside: Counter[str] = Counter()
    for passage in passages:
        found = WORD.findall(passage)
        spellings.update(found)
        inside.update(dict.fromkeys(map(fold, found), 1))
    outside = Counter(word for passage in background for word in set(words(passage)))
    size, background_size = inside.total(), outside.total()

    def keyness(word: str) -> float:
        """The word's share of the Kullback-Leibler divergence, discounted so that mere frequency is not enough."""
        if not background_size:
            return inside[word]
        rate = inside[word] / size
        return inside[word] ** 0.75 * log(rate * (background_size + size) / (outside[word] + inside[word]))

    spelled = {fold(word): word for word, _ in reversed(spellings.most_common())}
    scores = {word: keyness(word) for word in inside if not word.isdigit()}
    # When the passages are the whole background, all that is left to go by is frequency.
    best = [word for word, score in scores.items() if score > 1e-9] or list(scores)
    return [spelled[word] for word in sorted(best, key=lambda word: (-round(scores[word], 9), -inside[word]))[:k]]
