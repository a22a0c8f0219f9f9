"""Names, the links they make, groups of passages, and triples."""

import numpy as np
import pytest

from models_engine.text import pipelines
from models_engine.text.triples import find_triples
from models_engine.topics import relational
from models_engine.topics.gibbs import Chain
from models_engine.topics.groups import group_passages
from models_engine.topics.names import Gazetteer, Mention, recognise
from models_engine.topics.network import build_network
from models_engine.topics.vocabulary import Bags
from tests.invented_texts import needs_english, subject_of, text_about, texts_about


def test_listed_names_are_found_inflected_and_under_their_variants():
    names = Gazetteer([("People", "Ulixes = Odysseus"), ("Places", "Alba Longa"), ("People", "Felix")], "la")
    text = "Ulixem felix vidit Albae Longae; Odysseus abiit."
    assert [(text[start:][:4], name) for start, _, name in names.find(text)] == [
        ("Ulix", "Ulixes"),
        ("Alba", "Alba Longa"),
        ("Odys", "Ulixes"),
    ]
    assert list(Gazetteer([("人", "孔子")], "lzh").find("子曰孔子也")) == [Mention(2, "人", "孔子")]


@needs_english
def test_a_pipeline_finds_names_at_their_offsets_and_no_dates():
    text = "It rained all day.\n" * 100 + "In 1815 Walter Scott went to Paris."
    found = recognise(pipelines.pipeline("eng"), text)
    assert found == [Mention(text.index("Walter"), "People", "Walter Scott"), Mention(len(text) - 6, "Places", "Paris")]


def test_links_grow_with_the_mentions_and_a_name_that_is_everywhere_makes_none():
    places = relational.places_of([["God", "Job"] if section < 100 else ["God"] for section in range(1000)])
    links = relational.link(places.values(), 1000)
    assert list(places) == ["Job"]
    assert links.nnz == 100 * 2 * relational.REACH
    assert (links != links.T).nnz == 0


def test_links_decide_the_topic_of_an_ambiguous_section():
    # Word 0 is topic 0's, word 1 is topic 1's, and word 2 could be either's.
    counts = np.array([[100.0, 0], [0, 100], [50, 50]])
    bags = Bags(np.int32([0] * 9 + [1] * 9 + [2, 2]), np.array([0, 9, 18, 19, 20]), np.array([9, 9, 1, 1]))
    pull = relational.pull_along(relational.link([[0, 2], [1, 3]], 4))
    shares, _ = Chain(bags, counts, learns=False).run(300, 300, pull=pull)
    assert shares[2, 0] > 0.8 and shares[3, 1] > 0.8


def test_the_network_joins_texts_by_the_chosen_categories():
    texts = texts_about("sea", "war", each=6)
    mentions = [[Mention(0, "People", f"Hero {n // 2}"), Mention(0, "Places", f"Town {n % 2}")] for n in range(12)]
    network = build_network(texts, mentions, 2, left_out=["Places"])
    pairs = {(network.nodes[edge.one].text, network.nodes[edge.other].text): edge.names for edge in network.edges}
    assert pairs == {(n, n + 1): [f"Hero {n // 2}"] for n in range(0, 12, 2)}
    assert [row[:4] for row in network.categories] == [("Places", 12, 2, 24), ("People", 12, 6, 6)]
    assert network.relational.perplexity == pytest.approx(network.plain_perplexity, rel=0.1)
    assert build_network(texts, mentions, 2, left_out=["Places", "People"]).links == 0


def test_a_single_work_is_drawn_by_its_sections():
    work = text_about("sea", "war", lines=100)
    network = build_network([work], [[Mention(5, "People", "Ajax"), Mention(len(work) - 5, "People", "AJAX")]], 2)
    first, last = network.nodes
    assert first.start == 0 and last.start > 0.8 * len(work) and first.topic != last.topic


def test_groups_keep_to_one_subject_and_a_refrain_is_no_group():
    passages = text_about("sea", "war", "law", lines=40).split("\n") + ["hey nonny nonny noe fala"] * 6
    groups = group_passages(passages)
    assert {subject_of(group.words) for group in groups} == {"sea", "war", "law"}
    for group in groups:
        assert all(any(word in passages[member.passage] for word in group.words) for member in group.members)


@needs_english
@pytest.mark.parametrize(
    ("sentence", "triples"),
    [
        ("The emperor exiled the poet.", [("The emperor", "exiled", "the poet")]),
        ("The poet was sent to Rome.", [("The poet", "was sent to", "Rome")]),
        ("The poet did not see the city.", [("The poet", "did not see", "the city")]),
        ("The king built a wall and dug a ditch.", [("The king", "built", "a wall"), ("The king", "dug", "a ditch")]),
        ("He wrote it.", []),
        ("Did the emperor exile the poet?", []),
        ("The servant said that the king built a wall.", []),
    ],
)
def test_triples_are_what_a_sentence_states(sentence, triples):
    assert find_triples(next(pipelines.pipeline("en")(sentence).sents)) == triples


def test_triples_from_universal_dependencies():
    from spacy.tokens import Doc
    from spacy.vocab import Vocab

    def parsed(words, pos, heads, deps):
        return Doc(Vocab(), words.split(), pos=pos.split(), heads=heads, deps=deps.split())[:]

    sent = parsed("Caesar in Galliam venit", "PROPN ADP PROPN VERB", [3, 2, 3, 3], "nsubj case obl ROOT")
    assert find_triples(sent) == [("Caesar", "venit in", "Galliam")]
    sent = parsed("Roma est urbs magna", "PROPN AUX NOUN ADJ", [2, 2, 2, 2], "nsubj cop ROOT amod")
    assert find_triples(sent) == [("Roma", "est", "urbs magna")]
    sent = parsed("Caesar urbem non cepit", "PROPN NOUN PART VERB", [3, 3, 3, 3], "nsubj obj advmod:neg ROOT")
    assert find_triples(sent) == [("Caesar", "non cepit", "urbem")]
