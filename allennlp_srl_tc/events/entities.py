"""From the arguments of clauses to the entities of events."""

from collections.abc import Mapping

from allennlp_srl_tc.events.chains import Chain
from allennlp_srl_tc.events.event import Entity
from allennlp_srl_tc.events.nouns import PRONOUNS
from allennlp_srl_tc.events.sentence import Sentence
from srl_tc.frames.frame import Span


class Entities:
    """Numbers the chains of one document as its events come to them."""

    def __init__(self, pronoun_rule: bool) -> None:
        self._pronoun_rule = pronoun_rule
        self._numbers: dict[object, int] = {}

    def of(
        self, sentence: Sentence, chains: Mapping[int, Chain], span: Span | None
    ) -> Entity | None:
        """An entity is new at the start of its chain, and then only for the first of its verbs."""
        if span is None:
            return None
        head = sentence.heads.of(*span[1:])
        word = sentence.lowered[head]
        # A clause is a thing of its own, also in "said that she is a doctor".
        chain = None if sentence.heads.is_clause(*span[1:]) else chains.get(head)
        key = chain or (id(sentence), span[1:])
        is_new = key not in self._numbers and (not chain or chain.starts_at(sentence, head))
        kind = chain.type if chain else "ARG"
        if self._pronoun_rule and kind == "PER" and word in PRONOUNS:
            is_new = False
        return Entity(kind, is_new, word, self._numbers.setdefault(key, len(self._numbers)))
