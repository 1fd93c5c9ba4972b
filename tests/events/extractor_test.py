import json

import pytest

from allennlp_srl_tc import EventExtractor, InputError
from allennlp_srl_tc.events.event import events_of, to_line
from allennlp_srl_tc.events.framenet import read_semlink
from allennlp_srl_tc.events.parsing import split_text
from allennlp_srl_tc.events.sentiment import read_mpqa_lexicon, read_opinion_lexicon
from tests import CONLL, train


def frames(extractor, text):
    return [event.frame for event in extractor.events([text])[0]]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("He didn't want to give up.", ["(not)want.01-give.07[up]"]),
        ("Ida decided not to buy the car.", ["decide.01-(not)buy.01"]),
        ("She has been very happy.", ["be.01[happy]"]),
        ("She took a walk.", ["take.LV[walk]"]),
        ("They went to the store.", ["go.02[to]"]),
        ("He said she lied.", ["say.01", "lie.08"]),
        ("", []),
        ("Good morning!", []),
    ],
)
def test_frames_are_enriched_and_compounded(extractor, text, expected):
    assert frames(extractor, text) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Ida and Leo left after dinner.", []),
        ("Ida left after Leo arrived.", ["after"]),
        ("She cooked rice and he washed the dishes.", ["and"]),
        ("He was so tired.", []),
        ("It rained, so we stayed at home.", ["so"]),
        ("As a result, we stayed.", ["as_a_result"]),
        ("We stayed as a result of the storm.", []),
        ("For a while we waited.", []),
        ("However, she works as a cook.", ["however"]),
    ],
)
def test_markers_are_told_from_other_uses(extractor, text, expected):
    assert [name[4:] for name in frames(extractor, text) if name[:4] == "dis:"] == expected


def test_entities_have_types_and_are_new_once(extractor):
    text = "Maria Lopez visited Paris.\n\nShe bought a lamp. Maria broke the lamp. He was arrested."
    [events] = extractor.events([text])
    assert [(str(event.subject), str(event.object)) for event in events] == [
        ("PER[new]", "LOC[new]"),
        ("PER[old]", "ARG[new]"),
        ("PER[old]", "ARG[old]"),
        ("None", "PER[old]"),
    ]
    assert [text[e.start : e.end] for e in events] == ["visited", "bought", "broke", "arrested"]
    assert events_of(json.loads(json.dumps(to_line(1, text, events, {})))) == events


def test_without_the_pronoun_rule_a_pronoun_can_be_new(extractor):
    for chosen, expected in (
        (extractor, [False] * 2),
        (EventExtractor(pronoun_rule=False), [True, False]),
    ):
        [events] = chosen.events(["I opened the door. I closed it."])
        assert [event.subject.new for event in events] == expected


def test_sentiment_is_counted_over_each_clause(extractor):
    [[first, _, second]] = extractor.events(
        ["She wrote a wonderful song, but he wrote an awful one."]
    )
    assert (first.sentiment, second.sentiment) == (("POS", "POS"), ("NEG", "NEG"))
    assert str(first) == "PER[old]-write.01-ARG[new](POS)"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("She did not fail the exam.", "POS"),
        ("She was not happy.", "NEG"),
        ("Nobody was killed.", "POS"),
        ("The bus crashed into a wall.", "NEG"),
        ("She got a deep gash.", "NEG"),
        ("They committed murder.", "NEG"),
        ("She stayed at home because of Grace.", "NEU"),
        ("She did not come because she was ill.", "NEG"),
    ],
)
def test_sentiment_knows_negation_inflections_and_names(extractor, text, expected):
    assert extractor.events([text])[0][0].sentiment[0] == expected


def test_frames_can_have_framenets_names_with_no_download():
    own = EventExtractor(framenet=True)
    assert frames(own, "She bought a lamp. It was red.") == ["Commerce_buy", "be.01[red]"]
    assert own.settings["frames"] != EventExtractor().settings["frames"]


def test_the_papers_lexicons_and_semlink_are_read(tmp_path):
    contents = {
        "positive": b"; a comment\r\n\r\nwooden\r\nenvious\r\n",
        "negative": b"na\xefve\nenvious\nGrim\n",
        "mpqa": b"word1=paint stemmed1=y extra priorpolarity=weakneg\nword1=x priorpolarity=both",
        "pb-vn": b'{"paint.03": {"9.9-1": {}, "25.1": {}}, "sing.01": {"1.1": {}}}',
        "vn-fn": json.dumps(
            {"9.9-1-paint": ["Filling", "Art"], "9.9-1-coat": ["Filling"], "1.1-sing": ["B", "A"]}
        ).encode(),
    }
    for name, content in contents.items():
        (tmp_path / name).write_bytes(content)
    positive, negative, mpqa, *semlink = (str(tmp_path / name) for name in contents)
    lexicon = read_opinion_lexicon([positive, negative])
    assert (lexicon["wooden"], lexicon["grim"], "envious" in lexicon) == (1, -1, False)
    assert read_semlink(semlink) == {"paint.03": "Filling", "sing.01": "A"}
    own = EventExtractor(semlink=semlink, opinion_lexicon=[positive, negative], mpqa_lexicon=mpqa)
    [[painting], [singing]] = own.events(["She painted the wooden fence.", "She did not sing it."])
    assert (painting.sentiment, singing.frame) == (("POS", "NEG"), "(not)A")
    with pytest.raises(InputError, match="positive, line 3: expected word1"):
        read_mpqa_lexicon(positive)
    with pytest.raises(InputError, match="in this order"):
        read_semlink(semlink[::-1])


def test_a_coreference_archive_replaces_the_rules(tmp_path):
    def scorer(width):
        return {"input_dim": width, "num_layers": 1, "hidden_dims": 4, "activations": "relu"}

    config = {
        "dataset_reader": {"type": "coref", "max_span_width": 3},
        "train_data_path": str(CONLL),
        "model": {
            "type": "coref",
            "text_field_embedder": {"token_embedders": {"tokens": {"embedding_dim": 4}}},
            "context_layer": {"type": "pass_through", "input_dim": 4},
            "mention_feedforward": scorer(14),
            "antecedent_feedforward": scorer(44),
            "feature_size": 2,
            "max_span_width": 3,
            "spans_per_word": 1,
            "max_antecedents": 5,
        },
        "data_loader": {"batch_size": 1},
        "trainer": {"optimizer": "adam", "num_epochs": 1, "cuda_device": -1},
    }
    (tmp_path / "coref.json").write_text(json.dumps(config))
    __import__("allennlp_models.coref")
    own = EventExtractor(coreference=str(train(tmp_path / "coref.json", tmp_path / "run")))
    text = "Ida bought a lamp. The old thing broke."
    assert [len(events) for events in own.events([text, ""])] == [2, 0]
    assert own.events(["Go"]) == EventExtractor().events(["Go"])  # Too short for the model.
    own._coreference._predictor.predict_instance = lambda _: {"clusters": [[[5, 7], [2, 3]]]}
    [[bought, broke]] = own.events([text])
    assert bought.object.new and not broke.subject.new
    assert bought.object.entity == broke.subject.entity != bought.subject.entity


def test_unpunctuated_text_keeps_all_of_its_words():
    text = "she sang and he left " * 200
    pieces = split_text(text)
    assert [text[a:b] for piece in pieces for a, b in piece.offsets] == text.split()
    assert max(len(piece.words) for piece in pieces) == 400
