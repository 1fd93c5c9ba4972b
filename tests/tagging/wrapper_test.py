import pytest
import transformers
from allennlp.common import Params
from allennlp.common.checks import ConfigurationError
from allennlp.data import DatasetReader, Instance, Token, Vocabulary
from allennlp.data.data_loaders import MultiProcessDataLoader
from allennlp.data.dataset_readers.dataset_reader import DistributedInfo
from allennlp.data.fields import TextField
from allennlp.predictors import Predictor
from tokenizers import ByteLevelBPETokenizer

from allennlp_srl_tc import InputError, SrlEmbedding, SrlTaggedReader, SrlTagIndexer
from tests import CONLL, FIXTURES, train, write_json_lines

REVIEWS = FIXTURES / "classification" / "reviews.jsonl"
INDEXERS = {"tokens": {"type": "single_id"}, "srl": {"type": "srl_tags"}}


def wrapped(base=None, **options):
    base = {
        "type": "text_classification_json",
        "tokenizer": "srl_words",
        "token_indexers": INDEXERS,
        **(base or {}),
    }
    config = {"type": "srl_tagged", "base_reader": base, "device": "cpu", **options}
    return DatasetReader.from_params(Params(config).duplicate())


def tags(instance):
    return [token.srl_tag for token in instance["tokens"]]


def data(tmp_path, *texts):
    return write_json_lines(tmp_path / "data.jsonl", [{"text": t, "label": "x"} for t in texts])


def test_a_stock_classifier_gains_roles_through_its_config(tmp_path):
    archive = train(FIXTURES / "classification" / "basic_classifier.jsonnet", tmp_path)
    predictor = Predictor.from_path(archive, import_plugins=False)
    before = predictor.predict("The waiter brought us bread.")
    assert before["label"] in ("good", "bad")
    assert before["tokens"] == ["The", "waiter", "brought", "us", "bread", "."]
    embedding = predictor._model._text_field_embedder.token_embedder_srl
    assert embedding.get_output_dim() == 5
    embedding.weight.data[predictor._model.vocab.get_token_index("B-ARG0", "srl_roles")] += 1
    assert predictor.predict("The waiter brought us bread.")["probs"] != before["probs"]


def test_tags_are_the_labelers_outer_tags(labeler):
    instances = list(wrapped().read(REVIEWS))
    records = labeler.label([[token.text for token in i["tokens"]] for i in instances])
    assert [tags(instance) for instance in instances] == [record["tags"] for record in records]


def test_each_distinct_sentence_is_labeled_once_ever(tmp_path, labeled_sentences):
    file = data(tmp_path, "Ida sang. Leo ran.", "Leo ran.", "Ida sang.")
    first, second = (list(wrapped(cache_directory=str(tmp_path)).read(file)) for _ in range(2))
    assert sorted(labeled_sentences) == [("Ida", "sang", "."), ("Leo", "ran", ".")]
    assert list(map(tags, first)) == list(map(tags, second))


def test_other_kinds_get_other_tags_from_the_same_cache(tmp_path):
    file = data(tmp_path, "Ida announced her decision.")
    [verb], [noun] = wrapped().read(file), wrapped(kinds=["noun"]).read(file)
    assert (tags(verb).index("B-V"), tags(noun).index("B-V")) == (1, 3)


def test_the_vocabulary_has_every_tag_and_padding(labeler):
    vocab = Vocabulary.from_instances(wrapped().read(REVIEWS))
    assert vocab.get_vocab_size("srl_roles") == 2 + 1 + 2 * len(labeler.engine.roles)
    assert vocab.get_token_index("O", "srl_roles") > 1


@pytest.mark.slow
def test_workers_give_the_same_instances():
    def read(workers):
        reader = wrapped(cache=False)
        loader = MultiProcessDataLoader(reader, REVIEWS, batch_size=2, num_workers=workers)
        return sorted((str(i["tokens"].tokens), tags(i)) for i in loader.iter_instances())

    assert len(alone := read(0)) == 6 and read(2) == alone


class CountingReader(DatasetReader):
    def _read(self, count):
        for number in range(count):
            yield Instance({"tokens": TextField([Token(w) for w in ("I", "saw", str(number))])})


def test_ranks_shard_once_and_before_labeling(labeled_sentences):
    for rank, share in enumerate(["024", "13"]):
        reader = SrlTaggedReader(CountingReader(), cache=False)
        reader._set_distributed_info(DistributedInfo(2, rank))
        labeled_sentences.clear()
        assert "".join(instance["tokens"][2].text for instance in reader.read(5)) == share
        assert "".join(words[2] for words in labeled_sentences) == share


def test_max_instances_limits_the_labeling_too(labeled_sentences):
    assert len(list(wrapped(max_instances=1, cache=False).read(REVIEWS))) == 1
    assert len(labeled_sentences) == 1


def test_wordpieces_are_labeled_as_words(tiny_bert, labeled_sentences):
    tokenizer = {"type": "pretrained_transformer", "model_name": str(tiny_bert)}
    instance = wrapped({"tokenizer": tokenizer}).text_to_instance("Ida painted the fence.")
    assert labeled_sentences == [("ida", "painted", "the", "fence", ".")]
    assert tags(instance) == ["O", "B-ARG0", "B-V", "I-V", "B-ARG1", "I-ARG1", "O", "O"]


def test_byte_level_pieces_are_labeled_as_words(tmp_path, labeled_sentences):
    pieces = ByteLevelBPETokenizer()
    pieces.train_from_iterator(["a b"], special_tokens=["<s>", "<pad>", "</s>", "<unk>", "<mask>"])
    transformers.RobertaTokenizerFast(*pieces.save_model(str(tmp_path))).save_pretrained(tmp_path)
    tokenizer = {"type": "pretrained_transformer", "model_name": str(tmp_path)}
    instance = wrapped({"tokenizer": tokenizer}).text_to_instance("Zoë didn’t sing.")
    assert labeled_sentences == [("Zoë", "did", "n’t", "sing", ".")]
    assert tags(instance)[:5] == ["O", "B-ARG0", "I-ARG0", "I-ARG0", "I-ARG0"]


def test_gold_frames_stand_in_whatever_the_tokenizer(tmp_path, labeled_sentences):
    file = data(tmp_path, "leo picked it up. Ida painted the fence yesterday.")
    [words] = wrapped(frames=str(CONLL)).read(file)
    assert tags(words)[:6] == ["B-ARG0", "B-V", "B-ARG1", "B-C-V", "O", "B-ARG0"]
    file = data(tmp_path, "Ida picked a colour.")
    [spaced] = wrapped({"tokenizer": "whitespace"}, frames=[str(CONLL)]).read(file)
    assert tags(spaced) == ["B-ARG0", "B-V", "B-ARG1", "I-ARG1"]
    assert not labeled_sentences


def test_supplied_frames_bring_their_own_roles_and_gaps_are_not_filled_unasked(tmp_path):
    record = {"words": ["Ida", "sang"], "verbs": [{"tags": ["B-SINGER", "B-V"]}]}
    frames = str(write_json_lines(tmp_path / "frames.jsonl", [record]))
    file = data(tmp_path, "Ida sang", "Leo wrote it")
    with pytest.raises(InputError, match="frames.jsonl: no frames for 'Leo wrote it'"):
        list(wrapped(frames=frames).read(file))
    instances = list(wrapped(frames=frames, label_missing=True).read(file))
    assert list(map(tags, instances)) == [["B-SINGER", "B-V"], ["B-ARG0", "B-V", "B-ARG1"]]
    assert "I-SINGER" in Vocabulary.from_instances(instances).get_token_to_index_vocabulary(
        "srl_roles"
    )


def test_a_supplied_frame_may_reach_across_what_looks_like_a_sentence_end(tmp_path):
    said, run = ["B-ARG1", "I-ARG1", "B-ARG0", "B-V"], ["B-V", "O", "O", "O"]
    record = {"words": ["Run", "!", "Ida", "said"], "verbs": [{"tags": said}, {"tags": run}]}
    frames = str(write_json_lines(tmp_path / "frames.jsonl", [record]))
    assert list(map(tags, wrapped(frames=frames).read(data(tmp_path, "Run! Ida said")))) == [said]


def test_a_misconfigured_pipeline_says_what_is_missing():
    with pytest.raises(ConfigurationError, match="among .'premise'."):
        wrapped(fields=["premise"]).text_to_instance("Ida sang.")
    with pytest.raises(ConfigurationError, match="Wrap the dataset reader"):
        Vocabulary.from_instances(
            [Instance({"x": TextField([Token("a")], {"srl": SrlTagIndexer()})})]
        )
    with pytest.raises(ConfigurationError, match="no role tags"):
        SrlEmbedding(Vocabulary())


@pytest.mark.parametrize(
    "tokenizer", ["srl_words", "whitespace", "spacy", "transformer", "supplied"]
)
def test_a_blank_line_ends_a_sentence_with_any_tokenizer(tmp_path, tiny_bert, labeler, tokenizer):
    text, options = "Ida sang\n\nLeo did stay", {}
    if tokenizer == "supplied":
        options = {
            "frames": str(write_json_lines(tmp_path / "frames.jsonl", labeler.label([text])))
        }
    named = {
        "transformer": {"type": "pretrained_transformer", "model_name": str(tiny_bert)},
        "supplied": "whitespace",
    }
    base = {"type": "text_classification_json", "tokenizer": named.get(tokenizer, tokenizer)}
    reader = DatasetReader.from_params(
        Params({"type": "srl_tagged", "base_reader": base, **options})
    )
    [instance] = reader.read(
        write_json_lines(tmp_path / "in.jsonl", [{"text": text, "label": "a"}])
    )
    tokens = instance["tokens"].tokens
    owners = {t.text.lower(): tokens[t.predicates[0]].text for t in tokens if t.srl_tag != "O"}
    assert owners == {"ida": "sang", "sang": "sang", "leo": "stay", "stay": "stay"}
