"""Explicit semantics for AllenNLP. Importing this package registers all of its components."""

import allennlp_srl_tc.preflight  # noqa: F401

# isort: split
import allennlp_srl_tc.commands.stock
import allennlp_srl_tc.tagging.validation  # noqa: F401
from allennlp_srl_tc.alignment.embedder import WordAlignment
from allennlp_srl_tc.alignment.indexer import WordAlignmentIndexer
from allennlp_srl_tc.commands.fes_annotate import FesAnnotate
from allennlp_srl_tc.commands.srl_configs import SrlConfigs
from allennlp_srl_tc.commands.srl_experiment import SrlExperiment
from allennlp_srl_tc.commands.srl_label import SrlLabel
from allennlp_srl_tc.commands.srl_view import SrlView
from allennlp_srl_tc.discourse.model import DiscourseSenseClassifier
from allennlp_srl_tc.discourse.predictor import DiscourseSensePredictor, SharedTaskPredictor
from allennlp_srl_tc.discourse.reader import DiscourseSensesReader
from allennlp_srl_tc.encoding.characters import WordBytesEncoder, WordBytesIndexer
from allennlp_srl_tc.encoding.elmo import ElmoWords
from allennlp_srl_tc.encoding.transformer import TransformerWords
from allennlp_srl_tc.encoding.vectors import FixedVectors
from allennlp_srl_tc.encoding.wordpieces import WordPieceIndexer
from allennlp_srl_tc.entailment.model import SrlEsim
from allennlp_srl_tc.entailment.predictor import SrlEsimPredictor
from allennlp_srl_tc.entailment.reader import SrlSnliReader
from allennlp_srl_tc.fes.extractor import EventExtractor
from allennlp_srl_tc.fes.model import FesLm
from allennlp_srl_tc.fes.predictor import FesLmPredictor
from allennlp_srl_tc.fes.reader import FesReader, StoryClozeReader
from allennlp_srl_tc.labeling.described_lexicon import DescribedLexicon
from allennlp_srl_tc.labeling.labeler import Labeler
from allennlp_srl_tc.labeling.model import SrlLabeler
from allennlp_srl_tc.labeling.predictor import SrlLabelerPredictor
from allennlp_srl_tc.labeling.reader import PropBankReader
from allennlp_srl_tc.reading.model import SrlBidaf
from allennlp_srl_tc.reading.predictor import OfficialSquadPredictor, SrlBidafPredictor
from allennlp_srl_tc.reading.reader import SrlSquadReader
from allennlp_srl_tc.reading.spans import score_squad
from allennlp_srl_tc.runtime.checkpoints import RecoveringCheckpointer
from allennlp_srl_tc.runtime.compatibility import ReduceOnPlateau
from allennlp_srl_tc.runtime.optimizers import FusedAdamW
from allennlp_srl_tc.runtime.recurrent import PaddedGru, PaddedLstm
from allennlp_srl_tc.runtime.samplers import JointBucketSampler
from allennlp_srl_tc.tagging.embedder import SrlEmbedding
from allennlp_srl_tc.tagging.indexer import SrlTagIndexer
from allennlp_srl_tc.tagging.wrapper import SrlTaggedReader
from allennlp_srl_tc.text.files import InputError
from allennlp_srl_tc.text.words import WordTokenizer

__all__ = [
    "DescribedLexicon",
    "DiscourseSenseClassifier",
    "DiscourseSensePredictor",
    "DiscourseSensesReader",
    "ElmoWords",
    "EventExtractor",
    "FesAnnotate",
    "FesLm",
    "FesLmPredictor",
    "FesReader",
    "FixedVectors",
    "FusedAdamW",
    "InputError",
    "JointBucketSampler",
    "Labeler",
    "OfficialSquadPredictor",
    "PaddedGru",
    "PaddedLstm",
    "PropBankReader",
    "RecoveringCheckpointer",
    "ReduceOnPlateau",
    "SharedTaskPredictor",
    "SrlBidaf",
    "SrlBidafPredictor",
    "SrlConfigs",
    "SrlEmbedding",
    "SrlEsim",
    "SrlEsimPredictor",
    "SrlExperiment",
    "SrlLabel",
    "SrlLabeler",
    "SrlLabelerPredictor",
    "SrlSnliReader",
    "SrlSquadReader",
    "SrlTagIndexer",
    "SrlTaggedReader",
    "SrlView",
    "StoryClozeReader",
    "TransformerWords",
    "WordAlignment",
    "WordAlignmentIndexer",
    "WordBytesEncoder",
    "WordBytesIndexer",
    "WordPieceIndexer",
    "WordTokenizer",
    "score_squad",
]
