"""Semantic role labeling from Python."""

import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from srl_tc.documents.splitting import is_document, read_documents, requests_of_document
from srl_tc.files.errors import located
from srl_tc.files.paths import PathLike
from srl_tc.frames.frame import Frame, check_kinds
from srl_tc.frames.records import Analysis, Record
from srl_tc.frames.requests import Request, to_request
from srl_tc.frames.rows import rows_of
from srl_tc.jobs.streams import chunks, one_ahead, paused_collector, without_collector
from srl_tc.labeler.engine import Engine
from srl_tc.labeler.loading import load_engine
from srl_tc.labeler.pipeline import Query
from srl_tc.text.sentences import split_sentences, windows
from srl_tc.text.words import has_blanks, is_blank

# A sentence, its tokens, an object as in JSON Lines, or the path of a corpus.
Text = str | Sequence[str] | Mapping[str, Any] | os.PathLike[str] | Request

# Enough to fill batches of each length, and few enough to keep memory small.
_WORDS_PER_CHUNK = 40_000


class Labeler:
    """Finds the predicates of English texts, with their senses and their arguments.

    ```python
    labeler = Labeler.load()
    [record] = labeler.label(["Mira sold the boat."])
    record["verbs"][0]["description"]  # [ARG0: Mira] [V: sold] [ARG1: the boat] .
    table = pandas.DataFrame(labeler.rows(Path("news/"), kinds=["verb"]))
    ```
    """

    def __init__(self, engine: Engine, fingerprint: str = "") -> None:
        self.engine = engine
        self.fingerprint = fingerprint

    @property
    def identity(self) -> str:
        """The same for labelers that give the same frames. The hardware sets how they round."""
        return f"{self.fingerprint}-{self.engine.arithmetic}"

    @classmethod
    def load(
        cls,
        archive: PathLike | None = None,
        device: str | int = "auto",
        min_confidence: float | None = None,
    ) -> "Labeler":
        """Loads a labeler, once for all who ask for the same.

        # Parameters

        archive : `ready://fast`, the default, `ready://accurate`, an export, or the archive or
            training folder of an `srl_labeler`, `srl` or `srl_bert`.
        device : `auto`, `cpu`, `cuda` or `cuda:N`.
        min_confidence : Arguments with less are dropped. Each labeler has a default of its own.
        """
        return cls(*load_engine(archive, device, min_confidence))

    def label(
        self, texts: Iterable[Text] | Path, kinds: Iterable[str] | None = None
    ) -> list[Record]:
        """The records of `srl-label`.

        # Parameters

        texts : A string, a list of tokens, or a dict with `sentence` or `tokens` gets one record.
            A dict with `text` is a document, and gets one for each sentence. A `Path` is read as
            by `read_documents`.
        kinds : Which predicates are listed and compete for the outer `tags`. By default all are
            listed and verbs compete. A predicate that the caller named is always listed.
        """
        return list(self.stream(texts, kinds))

    def stream(
        self, texts: Iterable[Text] | Path, kinds: Iterable[str] | None = None
    ) -> Iterator[Record]:
        """As `label`, but lazily and in constant memory."""
        return map(Analysis.record, self.analyses(texts, kinds))

    def rows(
        self, texts: Iterable[Text] | Path, kinds: Iterable[str] | None = None
    ) -> list[Record]:
        """A flat dict for each frame, with its subject and object, as `pandas.DataFrame` takes."""
        return [row for each in self.analyses(texts, kinds) for row in rows_of(each)]

    def analyses(
        self, texts: Iterable[Text] | Path, kinds: Iterable[str] | None = None
    ) -> Iterator[Analysis]:
        """What records and rows are made from, lazily."""
        if isinstance(texts, str | Mapping):
            raise TypeError(
                "Expected a list of texts. Pass a text as [text], and a file or folder as a Path."
            )
        chosen = None if kinds is None else check_kinds(kinds)
        requests = _requests([texts] if isinstance(texts, os.PathLike) else texts)
        batches = chunks(requests, _WORDS_PER_CHUNK, lambda request: len(request.words) + 4)
        self.engine.choose_device()
        for batch, results in one_ahead(self.frames, without_collector(batches)):
            for request, frames in zip(batch, results, strict=True):
                yield Analysis(request, frames, self.engine.meanings, chosen)

    @paused_collector()
    def frames(self, texts: Sequence[Request | Query]) -> list[list[Frame]]:
        """The frames of each text, in order. Each distinct sentence is labeled once."""
        parts = [list(self._parts(text)) for text in texts]
        distinct = list(dict.fromkeys([part[0] for text in parts for part in text]))
        found = dict(zip(distinct, self.engine(distinct), strict=True)) if distinct else {}
        return [
            [
                frame.moved(positions) if positions else frame
                for query, positions, owned in text
                for frame in found[query]
                if not positions or positions[frame.predicate] in owned
            ]
            for text in parts
        ]

    def _parts(self, text: Request | Query) -> Iterator[tuple[Query, list[int], range]]:
        """Each window of each sentence, where its words stand, and which predicates are its own.

        Most texts are read whole, and have no positions since nothing moves.
        """
        words, named = text.words, set(text.predicates or ())
        sentences = text.sentences if isinstance(text, Request) else split_sentences(words)
        fits = len(sentences) == 1 and len(words) <= self.engine.window_words
        if fits and text.predicates is None and not has_blanks(words):
            yield Query(tuple(words)), [], range(0)
            return
        for first, after in sentences:
            for start, end, own in windows(after - first, self.engine.window_words):
                owned = range(first + own.start, first + own.stop)
                # Blank tokens would only confuse the model.
                span = range(first + start, first + end)
                positions = [n for n in span if not is_blank(words[n]) or n in named]
                predicates = None
                if text.predicates is not None:
                    predicates = tuple(
                        i for i, n in enumerate(positions) if n in named and n in owned
                    )
                if positions and predicates != ():
                    yield Query(tuple([words[n] for n in positions]), predicates), positions, owned


def _requests(texts: Iterable[Text]) -> Iterator[Request]:
    for number, text in enumerate(texts):
        if isinstance(text, Request):
            yield text
        elif isinstance(text, os.PathLike):
            yield from read_documents(text)
        else:
            with located(f"texts[{number}]"):
                if isinstance(text, Mapping) and is_document(text):
                    yield from requests_of_document(text, number)
                else:
                    yield to_request(text, number)
