"""SQuAD with role tags."""

import copy
import logging
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, Optional

import numpy
import torch
from allennlp.common.util import JsonDict
from allennlp.data import DatasetReader, Field, Instance, TokenIndexer
from allennlp.data.fields import IndexField, MetadataField, TensorField, TextField
from overrides import overrides

from allennlp_srl_tc.layers.tokenizer import WordTokenizer
from allennlp_srl_tc.reading.overlap import excerpt, match_features
from allennlp_srl_tc.reading.squad import answers_of, locate, question_and_passage, read_questions
from allennlp_srl_tc.tagging.reader import TaggingReader
from srl_tc.files.errors import InputError, error_at, require_any
from srl_tc.files.paths import PathLike, each_path

logger = logging.getLogger(__name__)

NO_ANSWER = -1


@DatasetReader.register("srl_squad")
class SrlSquadReader(TaggingReader):
    """Reads SQuAD 1.1 and 2.0 files, or JSON Lines: one path, a pattern with `*`, or a list.

    Instances have the fields `question`, `passage`, `metadata`, and the answer's first and last
    word as `span_start` and `span_end` (-1 if it has none). A faulty question is logged with its
    id, counted in `skipped` and left out. The reader also takes the options of `TaggingReader`.

    ```jsonnet
    dataset_reader: { type: 'srl_squad', max_frames: 3 }
    ```

    Registered as a `DatasetReader` with name "srl_squad".

    # Parameters

    token_indexers : By default lower-cased words as `tokens`, and `srl_tags` as `srl`.
    word_matches : Whether to add the fields that the model's option of this name needs.
    training_excerpt_words : Shortens each passage to its answer's sentence and those most like
        the question, which makes training cheaper. Validation and prediction read all of it.
    """

    def __init__(
        self,
        token_indexers: Optional[dict[str, TokenIndexer]] = None,
        word_matches: bool = False,
        training_excerpt_words: int | None = None,
        **kwargs: Any,
    ) -> None:
        super().__init__(**kwargs)
        self._tokenizer = WordTokenizer()
        self._token_indexers = token_indexers or self.default_indexers()
        self._word_matches = word_matches
        self._excerpt_words = training_excerpt_words
        self._last_passage: tuple[str, TextField, list[str], numpy.ndarray] | None = None
        self.skipped = 0

    @overrides
    def for_evaluation(self) -> "SrlSquadReader":
        reader = copy.copy(self)
        reader._excerpt_words = None
        return reader

    @overrides
    def read_untagged(self, file_path: Any) -> Iterable[Instance]:
        self.skipped, self._last_passage = 0, None
        files = each_path(file_path)
        examples = (example for file in files for example in self._examples(file))
        for example in self.shard_iterable(examples):
            yield self.untagged_instance(*example)
        if self.skipped:
            logger.warning("%s: %d faulty questions were left out", file_path, self.skipped)

    @overrides(check_signature=False)
    def untagged_instance(
        self,
        question: str,
        passage: str,
        answer_texts: Sequence[str] | None = None,
        answer_offsets: tuple[int, int] | None = None,
        question_id: Any = None,
    ) -> Instance:
        """With `answer_texts` but no `answer_offsets`, the question is unanswerable."""
        question_field = TextField(self._tokenizer.tokenize(question))
        question_words = [token.ensure_text() for token in question_field.tokens]
        passage_field, words, offsets = self._split(passage)
        answer = range(0)
        if answer_offsets is not None:
            answer = range(
                bisect_right(offsets, answer_offsets[0], key=lambda ends: ends[1]),
                bisect_left(offsets, answer_offsets[1], key=lambda ends: ends[0]),
            )
        if self._excerpt_words and answer_texts is not None:
            kept = excerpt(words, question_words, answer, self._excerpt_words)
            passage_field = TextField([passage_field.tokens[n] for n in kept])
            words, offsets = [words[n] for n in kept], offsets[kept]
            answer = range(bisect_left(kept, answer.start), bisect_left(kept, answer.stop))

        metadata: JsonDict = {"original_passage": passage, "token_offsets": offsets}
        fields: dict[str, Field] = {"question": question_field, "passage": passage_field}
        if question_id is not None:
            metadata["id"] = question_id
        if answer_texts is not None:
            metadata["answer_texts"] = list(answer_texts)
            fields["span_start"] = IndexField(answer[0] if answer else NO_ANSWER, passage_field)
            fields["span_end"] = IndexField(answer[-1] if answer else NO_ANSWER, passage_field)
        if self._word_matches:
            for name, texts in (
                ("passage", (words, question_words)),
                ("question", (question_words, words)),
            ):
                fields[f"{name}_matches"] = TensorField(torch.from_numpy(match_features(*texts)))
        return Instance(fields | {"metadata": MetadataField(metadata)})

    @overrides
    def apply_token_indexers(self, instance: Instance) -> None:
        for name in ("question", "passage"):
            instance[name].token_indexers = self._token_indexers  # type: ignore[attr-defined]

    def _split(self, passage: str) -> tuple[TextField, list[str], numpy.ndarray]:
        """Questions that follow one another about a passage share one field, tagged once."""
        last = self._last_passage
        if last is None or last[0] != passage:
            tokens = self._tokenizer.tokenize(passage)
            # AllenNLP would visit each pair of a list whenever it moves a batch to a device.
            offsets = numpy.array([(token.idx, token.idx_end) for token in tokens])
            last = passage, TextField(tokens), [token.ensure_text() for token in tokens], offsets
            self._last_passage = last
        return last[1:]

    def _examples(self, path: PathLike) -> Iterator[tuple[Any, ...]]:
        return require_any(self._sound_examples(path), path, "questions that can be used")

    def _sound_examples(self, path: PathLike) -> Iterator[tuple[Any, ...]]:
        for line, record in read_questions(path):
            try:
                question, passage = question_and_passage(record)
                answers = answers_of(record)
                offsets = locate(answers, passage) if answers else None
            except InputError as error:
                self.skipped += 1
                cause = f"left out question {record.get('id', '(no id)')}: {error}"
                logger.warning("%s", error_at(path, line, cause))
                continue
            yield question, passage, [answer.text for answer in answers], offsets, record.get("id")
