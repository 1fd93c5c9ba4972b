"""From documents to their events."""

import json
from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import Union

from allennlp.common import FromParams
from allennlp.common.checks import ConfigurationError
from allennlp.common.util import JsonDict

from allennlp_srl_tc.archives.carried import carried_file
from allennlp_srl_tc.events import sentiment
from allennlp_srl_tc.events.chains import Chain, link_mentions
from allennlp_srl_tc.events.clauses import Clause, find_clauses
from allennlp_srl_tc.events.coreference import ArchiveCoreference
from allennlp_srl_tc.events.entities import Entities
from allennlp_srl_tc.events.event import MARKER_PREFIX, Event
from allennlp_srl_tc.events.framenet import bundled_links, read_semlink
from allennlp_srl_tc.events.markers import find_markers
from allennlp_srl_tc.events.mentions import is_name
from allennlp_srl_tc.events.parsing import Item, Unparsed, Words, as_split, parse, split_text
from allennlp_srl_tc.events.sentence import Sentence
from allennlp_srl_tc.events.stories import Document
from allennlp_srl_tc.labeling.loading import carry_labeler
from srl_tc.documents.columns import PARAGRAPH_BREAK
from srl_tc.files.models import fingerprint_of
from srl_tc.files.storage import text_digest
from srl_tc.frames.frame import Frame
from srl_tc.labeler.frame_cache import FrameCache
from srl_tc.labeler.labeler import Labeler
from srl_tc.labeler.pipeline import Query


class EventExtractor(FromParams):
    """Finds the events of texts, as sections 2 and 4.2 of the FES-LM paper describe.

    A trained archive carries a copy of every file named here.

    ```python
    [[event]] = EventExtractor().events(["Ida left the party."])
    event.frame, event.subject.head  # leave.11, ida
    ```

    # Parameters

    labeler, device : As in `Labeler.load`.
    framenet : Whether to name frames as FrameNet does, where PropBank's frame files link to it.
    semlink : SemLink's `pb-vn2.json` and `vn-fn2.json`, to do so by the paper's links.
    opinion_lexicon : Hu and Liu's positive and negative list, in the place of VADER's lexicon.
    mpqa_lexicon : MPQA's subjectivity clues, in the place of TextBlob's lexicon.
    coreference : An AllenNLP coreference archive, in the place of the built-in rules.
    pronoun_rule : The paper's rule for stories, that a personal pronoun is never new.
    """

    def __init__(
        self,
        labeler: str | None = None,
        device: Union[int, str] = "auto",
        semlink: list[str] | None = None,
        opinion_lexicon: list[str] | None = None,
        mpqa_lexicon: str | None = None,
        coreference: str | None = None,
        pronoun_rule: bool = True,
        serialization_dir: str | None = None,
        framenet: bool = False,
    ) -> None:
        for name, files in (("semlink", semlink), ("opinion_lexicon", opinion_lexicon)):
            if files is not None and len(files) != 2:
                raise ConfigurationError(f"Expected two files as {name}, got {files}.")

        def carried(name: str) -> Path:
            return carried_file(name, serialization_dir)

        self.labeler = Labeler.load(carry_labeler(labeler, serialization_dir), device)
        self.settings: JsonDict = {
            "labeler": self.labeler.fingerprint,
            "frames": "framenet" if semlink else "framenet_links" if framenet else "propbank",
            "lexicons": [
                "opinion" if opinion_lexicon else "vader",
                "mpqa" if mpqa_lexicon else "textblob",
            ],
            "coreference": "archive" if coreference else "light",
            "pronoun_rule": pronoun_rule,
        }
        self._framenet = bundled_links() if framenet else {}
        if semlink:
            self._framenet = read_semlink([*map(carried, semlink)])
        self._lexicons = (
            sentiment.read_opinion_lexicon([*map(carried, opinion_lexicon)])
            if opinion_lexicon
            else sentiment.vader_lexicon(),
            sentiment.read_mpqa_lexicon(carried(mpqa_lexicon))
            if mpqa_lexicon
            else sentiment.textblob_lexicon(),
        )
        # What the user's files hold, so that events from other contents are told apart.
        contents = {
            "semlink": semlink and self._framenet,
            "opinion_lexicon": opinion_lexicon and self._lexicons[0],
            "mpqa_lexicon": mpqa_lexicon and self._lexicons[1],
            "coreference": coreference and fingerprint_of(carried(coreference)),
        }
        if given := {
            name: json.dumps(own, sort_keys=True) for name, own in contents.items() if own
        }:
            self.settings["files"] = {name: text_digest(text) for name, text in given.items()}
        self._coreference: Callable[[Sequence[Sentence]], list[dict[int, Chain]]] = (
            ArchiveCoreference(carried(coreference)) if coreference else link_mentions
        )
        self._pronoun_rule = pronoun_rule

    def events(self, texts: Iterable[str]) -> list[list[Event]]:
        """The events of each text, in order."""
        return [found for _, found, _ in self.stream(Document(None, text) for text in texts)]

    def stream(
        self, documents: Iterable[Document], cache: FrameCache | None = None
    ) -> Iterator[tuple[Document, list[Event], list[list[Event]]]]:
        """Each document with its events, and with those that each of its endings would add."""
        items = ((document, _split(document)) for document in documents)
        for document, (context, *endings) in self.parse(items, cache):
            events = self.sentence_events(context) if document.events is None else [document.events]
            added = [self.sentence_events(context + ending)[len(context) :] for ending in endings]
            yield document, _joined(events), list(map(_joined, added))

    def parse(
        self, items: Iterable[tuple[Item, Sequence[Sequence[Unparsed]]]], cache: FrameCache | None
    ) -> Iterator[tuple[Item, list[list[Sentence]]]]:
        """The parsed sentences of each item's texts."""
        self.labeler.engine.choose_device()
        return parse(items, cache.frames if cache else self._frames)

    def sentence_events(self, sentences: Sequence[Sentence]) -> list[list[Event]]:
        """The events of each sentence of one document."""
        results = []
        entities = Entities(self._pronoun_rule)
        rows = zip(sentences, self._coreference(sentences), strict=True)
        for number, (sentence, chains) in enumerate(rows):
            offsets = sentence.offsets
            clauses = find_clauses(sentence, self._framenet, self.labeler.engine.meanings)
            markers = list(find_markers(sentence))
            polarities = [sentiment.polarities(sentence, own) for own in self._lexicons]
            events = [
                Event(
                    tuple(clause.parts),
                    entities.of(sentence, chains, clause.subject),
                    entities.of(sentence, chains, clause.object),
                    tuple(sentiment.sentiment_of(p[n] for n in clause.covered) for p in polarities),
                    number,
                    offsets[clause.verbs[0]][0],
                    offsets[clause.end - 1][1],
                    own_words,
                )
                for clause, own_words in zip(
                    clauses, _content_words(sentence, clauses, markers), strict=True
                )
            ]
            for start, end in markers:
                name = MARKER_PREFIX + "_".join(sentence.lowered[start:end])
                first, after = offsets[start][0], offsets[end - 1][1]
                events.append(Event((name,), sentence=number, start=first, end=after))
            results.append(sorted(events, key=lambda event: event.start))
        return results

    def _frames(self, sentences: Sequence[Words]) -> list[list[Frame]]:
        return self.labeler.frames([Query(words) for words in sentences])


def _split(document: Document) -> list[list[Unparsed]]:
    """The sentences of the document, and those of each ending."""
    if document.events is not None:
        return [[]]
    if document.gold is None:
        return [split_text(text) for text in (document.text, *document.endings)]
    sentences, start = [], 0
    for gold in document.gold:
        sentences.append(as_split(gold.words, start, gold.frames))
        start = sentences[-1].offsets[-1][1] + len(PARAGRAPH_BREAK)
    return [sentences]


def _content_words(
    sentence: Sentence, clauses: list[Clause], markers: list[tuple[int, int]]
) -> list[tuple[str, ...]]:
    """Gives each common noun, adjective and adverb to its smallest clause, or the one before."""
    owned: list[list[str]] = [[] for _ in clauses]
    taken = {verb for clause in clauses for verb in clause.verbs}
    taken.update(position for marker in markers for position in range(*marker))
    owners = {
        position: number
        for number in sorted(range(len(clauses)), key=lambda n: -len(clauses[n].covered))
        for position in clauses[number].covered
    }
    starts = [clause.verbs[0] for clause in clauses]
    for position, letter in enumerate(sentence.letters if clauses else ()):
        if letter in "nNjre" and position not in taken and not is_name(sentence, position):
            nearest = max(bisect_right(starts, position) - 1, 0)
            owned[owners.get(position, nearest)].append(sentence.lowered[position])
    return list(map(tuple, owned))


def _joined(sentences: Iterable[Sequence[Event]]) -> list[Event]:
    return [event for events in sentences for event in events]
