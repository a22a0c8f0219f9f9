"""Training, folding in, growing and matching topic models."""

import io
from itertools import pairwise, permutations

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from models_engine.data import NotReady
from models_engine.learning.distance import hellinger, nearest
from models_engine.text.tokens import words
from models_engine.topics import gibbs, matching
from models_engine.topics.comparison import compare_strategies
from models_engine.topics.growth import step_due, update_online
from models_engine.topics.model import TopicModel
from models_engine.topics.sections import split_sections
from models_engine.topics.vocabulary import Bags, TopicWords
from tests.invented_texts import FUNCTION_WORDS, subject_of, text_about, texts_about

TEXTS = texts_about("sea", "war", "law")


@pytest.fixture(scope="module")
def model():
    return TopicModel.fit(TEXTS, 3)


def subjects(model):
    return [subject_of(telling) for telling in model.telling_words()]


def test_the_hellinger_distance_of_example_2_2_1():
    one, other = np.array([0.1, 0.17, 0.1, 0.6, 0.03]), np.array([0.15, 0.05, 0.05, 0.7, 0.05])
    assert hellinger(one, other) == pytest.approx(0.1668, abs=1e-4)


@pytest.mark.parametrize("farthest", [False, True])
def test_neighbours_in_chunks_are_those_of_the_whole_matrix(monkeypatch, farthest):
    monkeypatch.setattr("models_engine.learning.matrices.BATCH_CELLS", 100)
    mixtures = np.random.default_rng(0).dirichlet(np.ones(4), 40)
    whole = hellinger(mixtures[:, None], mixtures)
    np.fill_diagonal(whole, -1 if farthest else 2)
    rows, distances = nearest(mixtures, mixtures, 3, exclude=np.arange(40), farthest=farthest)
    assert (rows == np.argsort(-whole if farthest else whole)[:, :3]).all()
    assert distances == pytest.approx(np.take_along_axis(whole, rows, axis=1), abs=1e-5)


@settings(max_examples=60, derandomize=True, deadline=None)
@given(st.text("ab .\n字கு", max_size=400))
def test_sections_tile_any_text(text):
    spans = split_sections(text, words=5)
    assert "".join(text[start:end] for start, end in spans) == text
    assert all(start < end for start, end in spans) or not text
    assert all(one[1] == other[0] for one, other in pairwise(spans))


@settings(max_examples=60, derandomize=True, deadline=None)
@given(st.lists(st.text("xyz ,-\n字கு", max_size=30), max_size=4))
def test_reading_keeps_the_known_words_of_each_section_in_order(sections):
    vocabulary, _ = TopicWords.fit(["xy yz xyz 字 கு"])
    bags = vocabulary.read(sections)
    for section, size, (start, end) in zip(sections, bags.sizes, pairwise(bags.starts), strict=True):
        known = [word for word in words(section) if word in vocabulary.spellings]
        assert [vocabulary.spellings[word] for word in bags.words[start:end]] == known
        assert size == len(words(section))


def test_a_long_work_is_cut_at_line_ends_and_yields_several_topics():
    work = text_about("sea", "war", "law", lines=200)
    assert all(work[end - 1] == "\n" for _, end in split_sections(work)[:-1])
    assert sorted(subjects(TopicModel.fit([work], 3))) == ["law", "sea", "war"]


def test_the_sampler_draws_from_the_exact_posterior():
    """Two words in one section, against the four assignments of the formula."""
    counts = np.array([[4.0, 1.0], [2.0, 6.0]])
    copies = 20_000
    bags = Bags(np.tile(np.int32([0, 1]), copies), np.arange(0, 2 * copies + 1, 2), np.full(copies, 2))
    chain = gibbs.Chain(bags, counts, learns=False)
    chain.dice = np.random.default_rng(0).integers(1 << 63, size=copies, dtype=np.uint64)
    chain.run(60, 1)
    chances = gibbs.word_chances(counts)
    exact = np.outer(chances[0], chances[1]) * (gibbs.ALPHA + np.eye(2))
    drawn = np.bincount(2 * chain.topics[::2] + chain.topics[1::2]) / copies
    assert drawn == pytest.approx(exact.ravel() / exact.sum(), abs=0.015)


def test_topics_are_the_subjects_and_mixtures_follow_them(model):
    assert [subjects(model)[topic] for topic in model.mixtures.argmax(axis=1)] == [
        text.split()[1][:3] for text in TEXTS
    ]
    # A text on one subject is a fair choice among its thirty words.
    assert 28 < model.perplexity < 36


def test_function_words_are_found_in_a_language_without_a_list(model):
    assert len(model.vocabulary) == 90
    assert not set(FUNCTION_WORDS) & set(model.vocabulary.spellings)


def test_listed_and_ignored_words_go_and_spellings_stay():
    vocabulary, _ = TopicWords.fit(["Thou and the ships of Ἀθῆναι", "a ship, 12 kings"], "en", ignored=["king"])
    assert sorted(vocabulary.spellings) == ["ships", "Ἀθῆναι"]


def test_the_function_words_of_an_editors_notes_go_too():
    vocabulary, _ = TopicWords.fit(["arma et virum", "the arms with which he fought"], "la")
    assert sorted(vocabulary.spellings) == ["arma", "arms", "fought", "virum"]


def test_folding_in_finds_the_proportions_whatever_comes_with_the_text(model):
    text = text_about("sea", "sea", "law", seed=99)
    (mixture,) = model.fold_in([text])
    expected = {"sea": 2 / 3, "law": 1 / 3, "war": 0}
    assert mixture == pytest.approx([expected[subject] for subject in subjects(model)], abs=0.02)
    assert (model.fold_in([TEXTS[0], text, ""])[1] == mixture).all()
    assert model.fold_in(["unheard of"])[0] == pytest.approx([1 / 3] * 3)


def test_a_stored_model_answers_the_same(model):
    stored = io.BytesIO()
    np.savez(stored, **model.to_arrays())
    stored.seek(0)
    again = TopicModel.from_arrays(dict(np.load(stored, allow_pickle=False)))
    assert (again.fold_in(TEXTS[:2]) == model.fold_in(TEXTS[:2])).all()
    assert again.telling_words() == model.telling_words()


@pytest.mark.parametrize("texts", [[], [""], ["1 2 3 …"]])
def test_too_few_words_give_advice(texts):
    with pytest.raises(NotReady, match="Add more texts"):
        TopicModel.fit(texts)


def test_online_lda_adds_a_batch_to_its_topic_and_forgets_nothing(model):
    bags = model.vocabulary.read(texts_about("war", each=5, first=50))
    gained = (update_online(model, bags).word_topics - model.word_topics).sum(axis=0)
    assert gained == pytest.approx([len(bags.words) * (subject == "war") for subject in subjects(model)], abs=3)


@pytest.mark.parametrize(
    ("new", "step"),
    [
        (texts_about("sea", each=1, first=50), "folded"),
        (texts_about("sea", each=4, first=50), "online"),
        (texts_about("sky", each=4), "drifted"),
        # Known words, but no longer one subject to a section.
        ([text_about("sea", "war", seed=seed, lines=6) for seed in range(4)], "drifted"),
        (texts_about("sea", each=16, first=50), "grown"),
    ],
)
def test_the_strategy_depends_on_how_much_is_new_and_how_well_it_fits(model, new, step):
    assert step_due(model, model.vocabulary.read(new), 30) == step


def test_retraining_from_a_model_keeps_its_topics_and_gives_the_new_subject_a_further_one(model):
    grown, _ = TopicModel.train(*TopicWords.fit(TEXTS + texts_about("sky")), 4, start=model)
    assert subjects(grown) == [*subjects(model), "sky"]


def test_each_way_of_matching_finds_the_same_subjects_in_another_model(model):
    texts = texts_about("sky", "law", "war", "sea", first=50)
    other = TopicModel.fit(texts, 4, seed=1)
    distances = matching.topic_distances(model, other)
    for mapping in (
        matching.minimal_hellinger(distances),
        matching.optimal_assignment(distances),
        matching.coherence_vote(model, other, texts),
        matching.successors(model, other, texts),
    ):
        assert [subjects(other)[topic] for topic in mapping] == subjects(model)


def test_a_topic_that_has_gone_has_no_successor(model):
    texts = texts_about("sky", "law", "war")
    mapping = matching.successors(model, TopicModel.fit(texts, 3), texts)
    assert [subject for subject, heir in zip(subjects(model), mapping, strict=True) if heir < 0] == ["sea"]


def test_the_optimal_assignment_is_the_best_permutation():
    distances = np.random.default_rng(0).random((5, 5))
    best = min(permutations(range(5)), key=lambda order: distances[range(5), order].sum())
    assert tuple(matching.optimal_assignment(distances)) == best


def test_folding_in_loses_the_comparison_when_the_new_texts_have_a_new_subject():
    comparison = compare_strategies(texts_about("sea", "war", "sky", each=14) + texts_about("law", each=21), 3)
    folded, online, retrained = comparison.outcomes
    assert folded.perplexity > 1.2 * max(online.perplexity, retrained.perplexity)
    assert folded.distance > retrained.distance
    assert folded.excess == pytest.approx(max(folded.distance - comparison.baseline_error, 0))
    assert comparison.baseline_error <= comparison.matchings["optimal assignment"] < comparison.matchings["at random"]
