import subprocess
import sys

import spacy


def test_docs_get_the_labelers_frames(labeler):
    nlp = spacy.blank("en")
    nlp.add_pipe("srl_frames", config={"device": "cpu"})
    texts = ["Ida sent her brother a postcard. He framed it.", "", "The  bridge\nwas closed."]
    docs = list(nlp.pipe(texts))
    [record] = labeler.label(texts[:1])
    assert docs[0]._.frames == nlp(texts[0])._.frames == record["verbs"]
    assert [token._.srl_tag for token in docs[0]] == record["tags"] and docs[1]._.frames == []
    [argument] = docs[2]._.frames[-1]["arguments"]
    assert docs[2].char_span(argument["start"], argument["end"]).text == "The  bridge"


def test_spacy_finds_the_component_without_importing_allennlp():
    check = "assert spacy.blank('en').has_factory('srl_frames') and 'allennlp' not in sys.modules"
    subprocess.run([sys.executable, "-c", f"import spacy, sys; {check}"], check=True, cwd="/")
