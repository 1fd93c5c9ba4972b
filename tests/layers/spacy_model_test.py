from allennlp_srl_tc.layers import spacy_model as annotations
from allennlp_srl_tc.layers.spacy_model import PARTS_OF_SPEECH, annotate, spacy_pipeline


def test_spacy_forgets_words_once_it_has_many(monkeypatch):
    known = len(spacy_pipeline(PARTS_OF_SPEECH).vocab.strings)
    monkeypatch.setattr(annotations, "_MOST_STRINGS", known + 50)
    list(annotate([[f"word{number}" for number in range(99)]], PARTS_OF_SPEECH))
    [doc] = annotate([["Hello"]], PARTS_OF_SPEECH)
    assert "word7" not in doc.vocab.strings
