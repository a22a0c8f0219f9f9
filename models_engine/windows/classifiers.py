"""The published classifiers (Seibicke, 4.5), which say of each token whether it lies in the window."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import accumulate, islice
from typing import Any

import numpy as np

from models_engine.text.tokens import fold
from models_engine.windows import rules
from models_engine.windows.contexts import Context, Example, Window

# Tokens further from the keyword than this are taken to lie outside.
REACH = 24
COMMON_WORDS = 40
RAREST_FEATURE = 0.002
# A Gaussian process takes time cubic in the number of tokens.
MOST_GAUSSIAN_TOKENS = 600


def _estimator(name: str) -> Any:
    from sklearn.ensemble import HistGradientBoostingClassifier, RandomForestClassifier
    from sklearn.gaussian_process import GaussianProcessClassifier
    from sklearn.gaussian_process.kernels import RBF
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import FunctionTransformer

    if name == "forest":
        return RandomForestClassifier(50, max_depth=10, max_features=0.2, random_state=0)
    if name == "boosted":
        return HistGradientBoostingClassifier(max_iter=60, max_leaf_nodes=16, early_stopping=False, random_state=0)
    # Counts and distances are brought to the scale of the other features, which are 0 or 1.
    return make_pipeline(FunctionTransformer(np.arcsinh), GaussianProcessClassifier(16 * RBF(4.0), optimizer=None))


class TokenClassifier:
    def __init__(self, name: str, examples: Sequence[Example]) -> None:
        """`name` is "forest", "boosted" or "gaussian"."""
        from sklearn.dummy import DummyClassifier
        from sklearn.feature_extraction import DictVectorizer

        counts = Counter(fold(token) for context, _ in examples for token in context.tokens)
        self.common = {word for word, _ in counts.most_common(COMMON_WORDS)}
        rows = [row for context, _ in examples for row in self._features(context)]
        inside = np.array([first <= token <= last for context, (first, last) in examples for token in _near(context)])
        self.vectorizer = DictVectorizer(dtype=np.float32)
        features = self.vectorizer.fit_transform(rows)
        self.kept = np.bincount(features.indices, minlength=features.shape[1]) >= RAREST_FEATURE * len(rows)
        sample = np.random.default_rng(0).permutation(len(rows))[: MOST_GAUSSIAN_TOKENS if name == "gaussian" else None]
        self.estimator = _estimator(name) if len(set(inside[sample])) > 1 else DummyClassifier()
        self.estimator.fit(features[sample][:, self.kept].toarray(), inside[sample])

    def verdicts(self, contexts: Sequence[Context]) -> list[list[bool]]:
        features = self.vectorizer.transform(row for context in contexts for row in self._features(context))
        chosen = iter(self.estimator.predict(features[:, self.kept].toarray()).tolist())
        return [[False] * near.start + list(islice(chosen, len(near))) for near in map(_near, contexts)]

    def windows(self, contexts: Sequence[Context], *, to_nouns: bool = True) -> list[Window]:
        pairs = zip(contexts, self.verdicts(contexts), strict=True)
        return [rules.tidy(context, inside, to_nouns=to_nouns) for context, inside in pairs]

    def _features(self, context: Context) -> Iterator[dict[str, Any]]:
        first, last = context.keyword
        marks = list(accumulate(not context.is_word(token) for token in range(len(context.tokens))))
        depths = context.depths()
        for token in _near(context):
            word = context.tokens[token]
            yield {
                "distance": min(token - first, 0) + max(token - last, 0),
                "keyword_index": first,
                "length": len(context.tokens),
                "shape": _shape(word),
                "is_start": token == 0,
                "is_end": token == len(context.tokens) - 1,
                "is_ascii": word.isascii(),
                "is_alpha": word.isalpha(),
                "is_lower": word.islower(),
                # These stand in for a parse.
                "marks_between": abs(marks[token] - marks[first]),
                "word": self._common(context, token),
                "inner": self._common(context, token + (1 if token < first else -1)),
                "beside_keyword": self._common(context, first - 1 if token < first else last + 1),
            } | _parse_features(context, token, depths[token])

    def _common(self, context: Context, token: int) -> str:
        word = fold(context.tokens[token]) if 0 <= token < len(context.tokens) else ""
        return word if word in self.common else ""


def _near(context: Context) -> range:
    first, last = rules.fixed(context, REACH)
    return range(first, last + 1)


def _shape(word: str) -> str:
    return "".join("X" if c.isupper() else "d" if c.isdigit() else "x" if c.isalpha() else c for c in word[:4])


def _parse_features(context: Context, token: int, depth: int) -> dict[str, Any]:
    if not context.parse:
        return {}
    parsed, keyword, children = context.parse[token], context.parse[context.keyword[1]], context.children(token)
    return {
        "dep": parsed.dep,
        "pos": parsed.pos,
        "tag": parsed.tag,
        "is_stop": parsed.is_stop,
        "lefts": sum(child < token for child in children),
        "rights": sum(child > token for child in children),
        "child": children[0] - token if children else 0,
        "head": parsed.head - token,
        "is_child": depth == 1,
        "is_head": keyword.head == token,
        "in_sentence": parsed.sentence == keyword.sentence,
    }
