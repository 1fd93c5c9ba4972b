"""The spaCy component `srl_frames`.

spaCy finds it through an entry point. Nothing else in the core imports it.
"""

import itertools
from collections.abc import Iterable, Iterator

from spacy.language import Language
from spacy.tokens import Doc, Token

from srl_tc import Labeler


@Language.factory("srl_frames", assigns=["doc._.frames", "token._.srl_tag"])
class SrlFrames:
    """Sets `doc._.frames` to the `verbs` of `Labeler`, over the document's own tokens.

    `token._.srl_tag` is the token's tag in the frame that the paper's rule chooses.

    ```python
    nlp.add_pipe("srl_frames")
    nlp("Ida sang.")._.frames[0]["sense"]  # sing.01
    ```
    """

    def __init__(
        self, nlp: Language, name: str, labeler: str | None = None, device: str = "auto"
    ) -> None:
        self._labeler = Labeler.load(labeler, device)
        Doc.set_extension("frames", default=None, force=True)
        Token.set_extension("srl_tag", default=None, force=True)

    def __call__(self, doc: Doc) -> Doc:
        [labeled] = self.pipe([doc])
        return labeled

    def pipe(self, docs: Iterable[Doc], batch_size: int = 0) -> Iterator[Doc]:
        """The labeler makes its own batches."""
        docs, ahead = itertools.tee(docs)
        texts = ({"sentence": doc.text, "tokens": [token.text for token in doc]} for doc in ahead)
        for record, doc in zip(self._labeler.stream(texts), docs, strict=True):
            doc._.frames = record["verbs"]
            for token, tag in zip(doc, record["tags"], strict=True):
                token._.srl_tag = tag
            yield doc
