"""The labeler's training data."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from allennlp.data import DatasetReader, Instance
from allennlp.data.fields import MetadataField
from overrides import overrides

from allennlp_srl_tc.labeling.lexicons import FORMS_NAMESPACE, lexicon_entry
from srl_tc.files.paths import PathLike, each_path
from srl_tc.frames.annotated import read_corpus
from srl_tc.frames.coverage import Coverage
from srl_tc.frames.frame import KINDS, Annotated, Frame, check_kinds
from srl_tc.labeler.wordpieces import WINDOW_WORDS
from srl_tc.text.sentences import windows

ROLES_NAMESPACE = "role_labels"
# The kinds that some sentence annotates fully, and `_ANY_KINDS` to mark that they were counted.
KINDS_NAMESPACE, _ANY_KINDS = "annotated_kind_labels", "any"
SYNTAX_NAMESPACES = ("part_of_speech_labels", "phrase_start_labels", "phrase_end_labels")


class SentenceField(MetadataField):
    """Hands an `Annotated` to the model as it is, and counts its labels.

    The model makes the tensors, with the code that also serves prediction.
    """

    metadata: Annotated

    @overrides
    def count_vocab_items(self, counter: dict[str, dict[str, int]]) -> None:
        annotated = self.metadata.annotated_kinds
        for kind in (_ANY_KINDS, *(KINDS if annotated is None else sorted(annotated))):
            counter[KINDS_NAMESPACE][kind] += 1
        for labels in self.metadata.syntax:
            for namespace, label in zip(SYNTAX_NAMESPACES, labels, strict=True):
                counter[namespace][label] += 1
        for frame in self.metadata.frames:
            for role, _, _ in frame.spans:
                counter[ROLES_NAMESPACE][role] += 1
            if frame.sense:
                word = self.metadata.words[frame.predicate]
                counter[FORMS_NAMESPACE][lexicon_entry(word, frame.kind, frame.sense)] += 1

    def __len__(self) -> int:
        return len(self.metadata.words)


@DatasetReader.register("propbank")
class PropBankReader(DatasetReader):
    """Reads CoNLL-2012 columns or the output of `srl-label`, from files or folders.

    An instance is a sentence with all of its frames, in the field `sentences`. A corpus that is
    listed twice counts twice.

    ```jsonnet
    dataset_reader: { type: 'propbank' },
    train_data_path: ['data/propbank_ewt/train', 'data/masc_train.jsonl'],
    ```

    Registered as a `DatasetReader` with name "propbank".

    # Parameters

    annotated_kinds : The kinds of predicate that the data annotates wherever they occur: `[]` if
        it has only chosen predicates. By default this is inferred for each corpus.
    """

    def __init__(self, annotated_kinds: list[str] | None = None, **kwargs: Any) -> None:
        super().__init__(
            manual_distributed_sharding=True, manual_multiprocess_sharding=True, **kwargs
        )
        self._coverage = None
        if annotated_kinds is not None:
            self._coverage = Coverage(
                check_kinds(annotated_kinds) if annotated_kinds else frozenset()
            )

    @overrides
    def _read(self, file_path: PathLike | Sequence[PathLike]) -> Iterable[Instance]:
        for path in each_path(file_path):
            for sentence in read_corpus(path, self.shard_iterable, self._coverage):
                for window in _windowed(sentence):
                    yield Instance({"sentences": SentenceField(window)})

    @overrides(check_signature=False)
    def text_to_instance(self, words: Sequence[str], frames: Sequence[Frame] = ()) -> Instance:
        return Instance({"sentences": SentenceField(Annotated(words, frames))})


def _windowed(sentence: Annotated) -> Iterator[Annotated]:
    if len(sentence.words) <= WINDOW_WORDS:
        yield from [sentence] if sentence.words else []
        return
    for start, end, _ in windows(len(sentence.words), WINDOW_WORDS):
        frames = []
        for frame in sentence.frames:
            if start <= frame.predicate < end:
                clipped = ((role, max(a, start), min(b, end)) for role, a, b in frame.spans)
                spans = tuple(span for span in clipped if span[1] < span[2])
                frames.append(frame._replace(spans=spans).moved(range(-start, end)))
        unannotated = frozenset(n - start for n in sentence.unannotated if start <= n < end)
        words, syntax = sentence.words[start:end], sentence.syntax[start:end]
        yield Annotated(words, frames, syntax, sentence.annotated_kinds, unannotated)
