import csv
from collections import defaultdict

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from allennlp_srl_tc.events.chains import link_mentions
from allennlp_srl_tc.events.sentence import Sentence
from benchmarks.coreference import b_cubed_sum
from tests import FIXTURES


def entities(extractor, text):
    [events] = extractor.events([text])
    return [entity for event in events for entity in (event.subject, event.object) if entity]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Tom met Anna. She kissed him.", "tom0 anna1 she1 him0"),
        ("Tom met a man. He hit him.", "tom0 man1 he0 him1"),
        ("Anna hurt herself.", "anna0 herself0"),
        ("Anna got a puppy. The dog barked. A dog answered.", "anna0 puppy1 dog1 dog2"),
        ("Anna has a cat named Biscuit. Biscuit purred.", "anna0 cat1 cat1 biscuit1"),
        ("Anna baked cookies. Tom ate them.", "anna0 cookies1 tom2 them1"),
        ("Anna met Tom. They danced. They left.", "anna0 tom1 they2 they2"),
        ("Mr Lee sang. Mrs Lee danced. Mr Lee left.", "lee0 lee1 lee0"),
        ("Acme Corp hired Anna. The company paid her.", "corp0 anna1 company0 her1"),
        ("Anna is a nurse. The nurse left.", "anna0 nurse0 nurse0"),
        ("I took the red cup. You took the blue cup.", "i0 cup1 you2 cup3"),
        ("Anna opened a box. It rained.", "anna0 box1 it2"),
    ],
)
def test_mentions_of_one_thing_share_a_number(extractor, text, expected):
    assert " ".join(f"{e.head}{e.entity}" for e in entities(extractor, text)) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Morgan called her parents. The doctors thanked Morgan.", "PER PER PER PER"),
        ("The committee visited the kitchen.", "ORG LOC"),
        ("Tuva bought apples. She washed them.", "PER ARG PER ARG"),
        ("He said that she is a doctor.", "PER ARG PER PER"),
    ],
)
def test_types_come_from_names_nouns_and_chains(extractor, text, expected):
    assert " ".join(entity.type for entity in entities(extractor, text)) == expected


def test_a_list_of_passives_has_no_subject_but_a_verb_without_an_agent_has(extractor):
    arrested, hurt = extractor.events(["He was arrested and charged.", "He was hurt and died."])
    assert arrested[-1].subject is None and arrested[-1].object.head == "he"
    assert hurt[-1].subject.head == "he"


def test_in_a_story_an_entity_has_one_type_and_is_new_at_most_once(extractor):
    rows = csv.reader((FIXTURES / "fes" / "stories.csv").read_text().splitlines()[1:])
    for text in ["Anna bought a lamp and left.", *(" ".join(row[2:]) for row in rows)]:
        mentions = defaultdict(list)
        for entity in entities(extractor, text):
            mentions[entity.entity].append(entity)
        assert list(mentions) == list(range(len(mentions)))
        for first, *later in mentions.values():
            assert all(not entity.new and entity.type == first.type for entity in later)


WORDS = "the a her Anna Tom dog dogs it they he this of , 's - and I red 3".split()


@settings(max_examples=60)
@given(st.lists(st.lists(st.sampled_from(WORDS), min_size=1, max_size=6), max_size=4))
def test_later_text_changes_no_earlier_link(texts):
    def links(count):
        found = link_mentions([Sentence(words) for words in texts[:count]])[: len(texts) - 1]
        chains = [chain for sentence in found for chain in sentence.values()]
        return [chains.index(chain) for chain in chains]

    assert links(len(texts)) == links(len(texts) - 1)


def test_b_cubed_is_the_sum_over_mentions():
    found, truth = "aabbc", "xxxyy"
    shares = [
        sum(f == own and t == true for f, t in zip(found, truth, strict=True)) / found.count(own)
        for own, true in zip(found, truth, strict=True)
    ]
    assert b_cubed_sum(found, truth) == pytest.approx(sum(shares))
