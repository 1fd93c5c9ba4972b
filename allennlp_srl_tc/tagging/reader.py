"""What all readers that attach role tags share."""

import itertools
import random
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any, Union

from allennlp.common.checks import ConfigurationError
from allennlp.data import DatasetReader, Field, Instance, TokenIndexer
from allennlp.data.fields import ListField, TextField
from allennlp.data.token_indexers import SingleIdTokenIndexer
from overrides import overrides

from allennlp_srl_tc.archives.carried import carried_folder
from allennlp_srl_tc.labeling.loading import carry_labeler
from allennlp_srl_tc.layers.tokenizer import keep_paragraphs
from allennlp_srl_tc.layers.vectors import check_vector_files
from allennlp_srl_tc.tagging.indexer import SrlTagIndexer, TaggedToken
from allennlp_srl_tc.tagging.segments import (
    Segment,
    find_transformer_tokenizer,
    segments,
    tokenizers_within,
)
from allennlp_srl_tc.tagging.spacy_tagger import EntityTagger, PartOfSpeechTagger
from allennlp_srl_tc.tagging.tagger import RoleTagger, Tagger
from srl_tc.files import storage
from srl_tc.frames.frame import VERB, Frame, Span, projected
from srl_tc.jobs.streams import chunks, flatten_without_gc
from srl_tc.labeler.labeler import Labeler

_INSTANCES_PER_CHUNK = 4096
_SPACY_TAGGERS = {"pos": PartOfSpeechTagger, "entities": EntityTagger}


class TaggingReader(DatasetReader):
    """Tags the text fields that a subclass reads, on their own tokens, for the `srl_tags` indexer.

    # Parameters

    srl : Whether to tag at all. If not, no labeler is loaded or archived.
    labeler : A labeler's archive; by default `ready://fast`. The trained archive gets a copy.
    device : Where the labeler runs: `auto`, `cpu`, `cuda` or `cuda:N`.
    fields : The fields to tag; by default every text field, those in lists included.
    kinds : The kinds of predicate whose frames compete; by default verbs.
    frames : Files or folders of frames, from `srl-label` or in CoNLL-2012 columns, which stand in
        for the labeler when a data set is read.
    label_missing : Whether a text that is not in `frames` is labeled, or refused.
    cache : Whether to keep the frames, or other tags, of data sets on disk.
    cache_directory : Where to keep them; by default `$SRL_TC_CACHE` or `~/.allennlp/srl_tc`.
    tags : `roles`, or spaCy's `pos` or `entities` in their place.
    max_frames : How many frames of each sentence to keep, longest first. The paper keeps one.
    shuffle_tags : Whether to deal each text's tags to its words at random, as a control.
    """

    # Set where the tokens are a transformer's wordpieces.
    _transformer_tokenizer: Any = None

    def __init__(
        self,
        srl: bool = True,
        labeler: str | None = None,
        device: Union[int, str] = "auto",
        fields: list[str] | None = None,
        kinds: list[str] | None = None,
        frames: str | list[str] | None = None,
        label_missing: bool = False,
        cache: bool = True,
        cache_directory: str | None = None,
        tags: str = "roles",
        max_frames: int = 1,
        shuffle_tags: bool = False,
        **kwargs: Any,
    ) -> None:
        super().__init__(
            manual_distributed_sharding=True, manual_multiprocess_sharding=True, **kwargs
        )
        if self.serialization_dir is not None:
            carried_folder(self.serialization_dir)  # Writes or checks the format version.
            check_vector_files(self.serialization_dir)
        self._fields = fields
        self._max_frames = max_frames
        self._shuffle_tags = shuffle_tags
        self._tagger: Tagger | None = None
        if tags != "roles" and tags not in _SPACY_TAGGERS:
            raise ConfigurationError(f"Expected roles, pos or entities as tags, got {tags!r}.")
        if max_frames < 1 or (max_frames > 1 and tags != "roles"):
            raise ConfigurationError("max_frames must be at least 1, and above 1 only for roles.")
        folder = Path(cache_directory or storage.cache_directory()).expanduser() if cache else None
        self._device, self._cache_folder = device, folder
        if srl and tags in _SPACY_TAGGERS:
            self._tagger = _SPACY_TAGGERS[tags](folder)
        elif srl:
            self._tagger = RoleTagger(
                Labeler.load(carry_labeler(labeler, self.serialization_dir), device),
                [VERB] if kinds is None else kinds,
                max_frames,
                folder,
                [frames] if isinstance(frames, str) else frames or [],
                label_missing,
            )

    @cached_property
    def role_tagger(self) -> RoleTagger:
        """The reader's own or, for a baseline that still needs frames, the default labeler's."""
        if isinstance(self._tagger, RoleTagger):
            return self._tagger
        return RoleTagger(
            Labeler.load(None, self._device), [VERB], 1, self._cache_folder, [], False
        )

    def watch_tokenizers(self) -> None:
        """To be called once a subclass has its tokenizers, or the reader that has them."""
        self._transformer_tokenizer = find_transformer_tokenizer(self)
        for tokenizer in tokenizers_within(self):
            keep_paragraphs(tokenizer)

    def default_indexers(self) -> dict[str, TokenIndexer]:
        words: dict[str, TokenIndexer] = {"tokens": SingleIdTokenIndexer(lowercase_tokens=True)}
        return words | {"srl": SrlTagIndexer()} if self._tagger else words

    def for_evaluation(self) -> "TaggingReader":
        """This reader, without any options that are for training data alone."""
        return self

    def read_untagged(self, file_path: Any) -> Iterable[Instance]:
        """This process's share of the instances."""
        raise NotImplementedError

    def untagged_instance(self, *args: Any, **kwargs: Any) -> Instance:
        raise NotImplementedError

    @overrides
    def _read(self, file_path: Any) -> Iterable[Instance]:
        instances = itertools.islice(self.read_untagged(file_path), self.max_instances)
        untagged = chunks(instances, _INSTANCES_PER_CHUNK)
        return flatten_without_gc(self.tag(chunk, for_data_set=True) for chunk in untagged)

    @overrides(check_signature=False)
    def text_to_instance(self, *args: Any, **kwargs: Any) -> Instance:
        return self.tag([self.untagged_instance(*args, **kwargs)])[0]

    def tag(self, instances: list[Instance], for_data_set: bool = False) -> list[Instance]:
        """Tags untagged instances in place, all in one batch."""
        if self._tagger is None:
            return instances
        # Instances may share a field, as the questions about a passage do.
        shared = {id(field): field for each in instances for field in self._text_fields(each)}
        parts = [list(segments(f.tokens, self._transformer_tokenizer)) for f in shared.values()]
        texts = [segment.words for field_parts in parts for segment in field_parts]
        found = iter(self._tagger.layers(texts, for_data_set))
        inventory = self._tagger.inventory(for_data_set)
        for field, field_parts in zip(shared.values(), parts, strict=True):
            tags = [["O"] * len(field) for _ in range(self._max_frames)]
            predicates: list[list[Any]] = [[None] * len(field) for _ in range(self._max_frames)]
            for segment in field_parts:
                place = slice(segment.start, segment.start + len(segment.owners))
                for number, frames in enumerate(next(found)):
                    tags[number][place], predicates[number][place] = self._columns(frames, segment)
            rows = (
                zip(*tags, strict=True),
                itertools.repeat(inventory),
                zip(*predicates, strict=True),
            )
            field.tokens = list(map(TaggedToken, field.tokens, *rows))
        return instances

    def _columns(self, frames: list[Frame], segment: Segment) -> tuple[list[str], list[int | None]]:
        """For one layer, the tag of each of the segment's tokens, and where its predicate is."""
        first, words, owners = segment
        spans: list[Span] = []
        predicates: list[int | None] = [None] * len(owners)
        for frame in frames:
            moved = frame if owners == range(len(words)) else projected(frame, owners)
            spans += moved.spans
            for _, start, end in moved.spans if frame.predicate >= 0 else ():
                predicates[start:end] = [first + moved.predicate] * (end - start)
        tags = self._tagger.to_tags(spans, len(owners))  # type: ignore[union-attr]
        if not self._shuffle_tags:
            return tags, predicates
        order = list(range(len(owners)))
        random.Random(" ".join(words)).shuffle(order)
        places: dict[Any, int] = {first + old: first + new for new, old in enumerate(order)}
        return [tags[n] for n in order], [places.get(predicates[n]) for n in order]

    def _text_fields(self, instance: Instance) -> list[TextField]:
        names: Sequence[str] = self._fields or list(instance.fields)
        found = [field for name in names for field in _texts_within(instance.fields.get(name))]
        if not found or not set(names) <= set(instance.fields):
            types = {name: type(field).__name__ for name, field in instance.fields.items()}
            raise ConfigurationError(f"Expected text fields to tag among {names}, got {types}.")
        return found


def _texts_within(field: Field | None) -> Iterator[TextField]:
    if isinstance(field, TextField):
        yield field
    elif isinstance(field, ListField):
        for member in field.field_list:
            yield from _texts_within(member)
