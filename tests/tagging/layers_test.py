import pytest
from allennlp.data import Batch, Vocabulary

from allennlp_srl_tc import SrlEmbedding, SrlSnliReader
from allennlp_srl_tc.tagging import spacy_tagger
from srl_tc.files.errors import InputError
from tests import FIXTURES

PREMISE = "Ida said that Leo painted the fence. Nora sang a song."


def tags_of(**options):
    instance = SrlSnliReader(**options).text_to_instance(PREMISE, "Rain fell in Oslo.")
    return [[token.srl_tags for token in instance[side]] for side in ("premise", "hypothesis")]


def test_frames_come_longest_first_in_each_sentence():
    first, second, third = zip(*tags_of(max_frames=3)[0], strict=True)
    assert first == next(zip(*tags_of()[0], strict=True))
    assert [n for n, tag in enumerate(first) if tag == "B-V"] == [1, 9]
    assert second == ("O",) * 3 + ("B-ARG0", "B-V", "B-ARG1", "I-ARG1") + ("O",) * 6
    assert set(third) == {"O"}


def test_every_frame_reaches_the_fused_vector():
    reader = SrlSnliReader(max_frames=2)
    instances = [reader.text_to_instance(text, "Hi.") for text in (PREMISE, "Hi.")]
    for instance in instances:
        reader.apply_token_indexers(instance)
    vocab, batch = Vocabulary.from_instances(instances), Batch(instances)
    batch.index_instances(vocab)
    ids = batch.as_tensor_dict()["premise"]["srl"]["tag_ids"]
    vectors = SrlEmbedding(vocab, 7, max_frames=2)(ids)
    assert vectors.shape == (2, 13, 7) and not ids[1, 2:].any()
    assert ids[0, 3, 0] == ids[0, 4, 0] and not vectors[0, 3].equal(vectors[0, 4])
    with pytest.raises(InputError, match="max_frames: 3"):
        SrlEmbedding(vocab, max_frames=3)(ids)


def test_parts_of_speech_and_entities_take_the_place_of_roles():
    assert tags_of(tags="pos")[1] == [("NN",), ("VBD",), ("IN",), ("NNP",), (".",)]
    assert tags_of(tags="entities")[1][3] == ("B-GPE",)


def test_shuffled_tags_are_the_same_tags_in_a_fixed_other_order():
    plain, shuffled = tags_of()[0], tags_of(shuffle_tags=True)[0]
    assert shuffled != plain and sorted(shuffled) == sorted(plain)
    assert shuffled == tags_of(shuffle_tags=True)[0]


@pytest.mark.parametrize("tags", ["pos", "entities"])
def test_spacys_tags_of_a_data_set_come_from_the_cache_the_second_time(tmp_path, monkeypatch, tags):
    def read(**options):
        reader = SrlSnliReader(tags=tags, cache_directory=str(tmp_path), **options)
        pairs = reader.read(FIXTURES / "snli" / "dev.jsonl")
        return [[token.srl_tag for token in pair["premise"]] for pair in pairs]

    expected = read(cache=False)
    assert not any(tmp_path.iterdir()) and read() == expected
    monkeypatch.delattr(spacy_tagger, "annotate")
    assert read() == expected
