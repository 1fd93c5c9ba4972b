"""Semantic role labeling from Python."""

from collections.abc import Iterable, Iterator, Mapping, Sequence

from allennlp.common.util import JsonDict

from allennlp_srl_tc.labeling.engine import Engine
from allennlp_srl_tc.labeling.frames import VERB, Frame, check_kinds
from allennlp_srl_tc.labeling.loading import load_engine
from allennlp_srl_tc.labeling.pipeline import Query
from allennlp_srl_tc.labeling.records import Request, Text, to_record, to_request
from allennlp_srl_tc.runtime.devices import arithmetic_of
from allennlp_srl_tc.runtime.streams import chunks, one_ahead
from allennlp_srl_tc.text.files import PathLike, located
from allennlp_srl_tc.text.sentences import split_sentences, windows
from allennlp_srl_tc.text.words import is_blank

# Enough to fill batches of each length, and few enough to keep memory small.
_WORDS_PER_CHUNK = 40_000


class Labeler:
    """Finds the predicates of English texts, with their senses and their arguments.

    ```python
    [result] = Labeler.load().label(["Mira sold the boat."])
    result["verbs"][0]["description"]  # [ARG0: Mira] [V: sold] [ARG1: the boat] .
    ```
    """

    def __init__(self, engine: Engine, fingerprint: str = "") -> None:
        self.engine = engine
        self.fingerprint = fingerprint

    @property
    def identity(self) -> str:
        """The same for labelers that give the same frames. The hardware sets how they round."""
        return f"{self.fingerprint}-{arithmetic_of(self.engine.device)}"

    @classmethod
    def load(
        cls,
        archive: PathLike | None = None,
        device: str | int = "auto",
        min_confidence: float | None = None,
    ) -> "Labeler":
        """Loads `ready://fast`, the default, `ready://accurate`, an archive or a training folder.

        That may hold an `srl_labeler`, `srl` or `srl_bert`. Arguments with less confidence than
        `min_confidence` are dropped; each labeler has a default of its own.
        """
        return cls(*load_engine(archive, device, min_confidence))

    def label(self, texts: Iterable[Text], kinds: Iterable[str] | None = None) -> list[JsonDict]:
        """A record for each text: a string, a list of tokens, or a dict as in `srl-label`'s input.

        `kinds` chooses which predicates are listed and compete for the outer `tags`. By default
        all are listed and verbs compete. A predicate that the caller named is always listed.
        """
        return list(self.stream(texts, kinds))

    def stream(
        self, texts: Iterable[Text], kinds: Iterable[str] | None = None
    ) -> Iterator[JsonDict]:
        """As `label`, but lazily and in constant memory."""
        if isinstance(texts, str | Mapping):
            raise TypeError("Expected a list of texts. For a single text, pass [text].")
        chosen = None if kinds is None else check_kinds(kinds)
        batches = chunks(_requests(texts), _WORDS_PER_CHUNK, lambda r: len(r.words) + 1)
        self.engine.choose_device()
        for requests, results in one_ahead(self.frames, batches):
            for request, frames in zip(requests, results, strict=True):
                if chosen and request.predicates is None:
                    frames = [frame for frame in frames if frame.kind in chosen]
                yield to_record(request, frames, chosen or (VERB,))

    def frames(self, texts: Sequence[Request | Query]) -> list[list[Frame]]:
        """The frames of each text, in order. Each distinct sentence is labeled once."""
        parts = [list(self._parts(text)) for text in texts]
        distinct = list(dict.fromkeys(query for text in parts for query, _, _ in text))
        found = dict(zip(distinct, self.engine(distinct), strict=True)) if distinct else {}
        return [
            [
                frame.moved(positions)
                for query, positions, owned in text
                for frame in found[query]
                if positions[frame.predicate] in owned
            ]
            for text in parts
        ]

    def _parts(self, text: Request | Query) -> Iterator[tuple[Query, list[int], range]]:
        """Each window of each sentence, where its words stand, and which predicates are its own."""
        words, named = text.words, set(text.predicates or ())
        for first, after in text.sentences if isinstance(text, Request) else split_sentences(words):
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
        with located(f"texts[{number}]"):
            request = to_request(text)
        yield request
