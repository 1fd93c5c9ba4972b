"""A labeled sentence, as the rules for events read it."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from allennlp_srl_tc.layers.spacy_model import ENTITIES, annotate
from srl_tc.frames.frame import VERB, Frame
from srl_tc.frames.grammar import negated_predicates
from srl_tc.frames.heads import Heads
from srl_tc.text.words import Offsets


@dataclass(frozen=True)
class Sentence:
    """Words with their frames, and where each stands in its text."""

    words: Sequence[str]
    frames: Sequence[Frame] = ()
    offsets: Sequence[Offsets] = ()

    @cached_property
    def lowered(self) -> list[str]:
        return [word.lower() for word in self.words]

    @cached_property
    def heads(self) -> Heads:
        return Heads(self.words, self.frames)

    @property
    def letters(self) -> str:
        """Those of `word_classes`."""
        return self.heads.letters

    @cached_property
    def verbs(self) -> list[Frame]:
        return [frame for frame in self.frames if frame.kind == VERB]

    @cached_property
    def negated(self) -> set[int]:
        return negated_predicates(self.frames, self.heads)

    @cached_property
    def spacy_types(self) -> list[str]:
        """spaCy takes as long as the labeler, so it is asked only about names that no list has."""
        [doc] = annotate([self.words], ENTITIES)
        return [token.ent_type_ for token in doc]
