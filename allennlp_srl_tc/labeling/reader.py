"""The labeler's training data."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from allennlp.data import DatasetReader, Instance
from allennlp.data.fields import MetadataField
from overrides import overrides

from allennlp_srl_tc.labeling.corpus import read_corpus
from allennlp_srl_tc.labeling.frames import Annotated, Frame
from allennlp_srl_tc.labeling.lexicon import FORMS_NAMESPACE, lexicon_entry
from allennlp_srl_tc.labeling.wordpieces import WINDOW_WORDS
from allennlp_srl_tc.text.files import PathLike
from allennlp_srl_tc.text.sentences import windows

ROLES_NAMESPACE = "role_labels"
SYNTAX_NAMESPACES = ("part_of_speech_labels", "phrase_start_labels", "phrase_end_labels")


class SentenceField(MetadataField):
    """Hands an `Annotated` to the model as it is, and counts its labels.

    The model makes the tensors, with the code that also serves prediction.
    """

    metadata: Annotated

    @overrides
    def count_vocab_items(self, counter: dict[str, dict[str, int]]) -> None:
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
    """Reads CoNLL-2012 columns or the output of `srl-label`, from a file or a folder.

    An instance is a sentence with all of its frames, in the field `sentences`.

    Registered as a `DatasetReader` with name "propbank".
    """

    def __init__(self, **kwargs: Any) -> None:
        super().__init__(
            manual_distributed_sharding=True, manual_multiprocess_sharding=True, **kwargs
        )

    @overrides
    def _read(self, file_path: PathLike) -> Iterable[Instance]:
        for sentence in read_corpus(file_path, self.shard_iterable):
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
        yield Annotated(sentence.words[start:end], frames, sentence.syntax[start:end])
