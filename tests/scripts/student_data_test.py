import pytest

from allennlp_srl_tc import Labeler
from allennlp_srl_tc.labeling.corpus import read_corpus
from allennlp_srl_tc.labeling.frames import Annotated, Frame
from scripts.student_data import as_headline, write_student_data
from tests import CONFIGS, CONLL, train, write_json_lines


def test_a_headline_keeps_the_full_sentences_roles():
    frame = Frame(2, (("ARG0", 0, 2), ("V", 2, 3), ("ARG1", 3, 5)))
    assert as_headline(
        Annotated(["The", "mayor", "opens", "a", "bridge", "."], [frame])
    ) == Annotated(
        ["mayor", "opens", "bridge"], [Frame(1, (("ARG0", 0, 1), ("V", 1, 2), ("ARG1", 2, 3)))]
    )


@pytest.mark.slow
def test_the_student_trains_on_new_text_and_never_on_held_out_text(
    tmp_path, tiny_labeler, tiny_bert
):
    record = {"words": ["Leo", "did", "n't", "stay"], "verbs": []}
    held_out = str(write_json_lines(tmp_path / "dev.jsonl", [record]))
    data = tmp_path / "student.jsonl"
    texts = ["LEO didn't stay", "Leo painted it", "Leo painted it"]
    write_student_data(texts, tiny_labeler, str(CONLL), held_out, data, workers=1)
    gold = [sentence.words for sentence in read_corpus(CONLL)]
    assert [s.words for s in read_corpus(data) if s.words not in gold] == [["Leo", "painted", "it"]]

    overrides = {
        "train_data_path": str(data),
        "validation_data_path": str(CONLL),
        "vocabulary.directory": str(tiny_labeler.parent / "vocabulary"),
        "model.backbone.pretrained_file": str(tiny_bert),
        "model.backbone.changes": {"num_hidden_layers": 1, "intermediate_size": 16},
        "model.word_encoder.input_size": 32,
        "data_loader": {"batch_size": 8},
        "trainer.num_epochs": 1,
    }
    student = Labeler.load(train(CONFIGS / "srl" / "student.jsonnet", tmp_path / "run", overrides))
    assert student.engine.roles == Labeler.load(tiny_labeler).engine.roles
