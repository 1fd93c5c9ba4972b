"""Explicit semantics for AllenNLP. Importing this package registers all of its components."""

import allennlp_srl_tc.preflight  # noqa: F401

# isort: split
import allennlp_srl_tc.archives.ready
import allennlp_srl_tc.commands.stock_evaluate
import allennlp_srl_tc.commands.stock_predict
import allennlp_srl_tc.compatibility
import allennlp_srl_tc.tagging.validation  # noqa: F401
from allennlp_srl_tc.alignment.embedder import WordAlignment
from allennlp_srl_tc.alignment.indexer import WordAlignmentIndexer
from allennlp_srl_tc.commands.common import SrlLabel, SrlView
from allennlp_srl_tc.commands.fes_annotate import FesAnnotate
from allennlp_srl_tc.commands.srl_configs import SrlConfigs
from allennlp_srl_tc.commands.srl_experiment import SrlExperiment
from allennlp_srl_tc.commands.srl_export import SrlExport
from allennlp_srl_tc.compatibility.checkpointer import RecoveringCheckpointer
from allennlp_srl_tc.compatibility.plateau_scheduler import ReduceOnPlateau
from allennlp_srl_tc.discourse.model import DiscourseSenseClassifier
from allennlp_srl_tc.discourse.predictor import DiscourseSensePredictor, SharedTaskPredictor
from allennlp_srl_tc.discourse.reader import DiscourseSensesReader
from allennlp_srl_tc.entailment.model import SrlEsim
from allennlp_srl_tc.entailment.predictor import SrlEsimPredictor
from allennlp_srl_tc.entailment.reader import SrlSnliReader
from allennlp_srl_tc.events.extractor import EventExtractor
from allennlp_srl_tc.fes.model import FesLm
from allennlp_srl_tc.fes.predictor import FesLmPredictor
from allennlp_srl_tc.fes.reader import FesReader, StoryClozeReader
from allennlp_srl_tc.labeling.model import SrlLabeler
from allennlp_srl_tc.labeling.predictor import SrlLabelerPredictor
from allennlp_srl_tc.labeling.reader import PropBankReader
from allennlp_srl_tc.labeling.roleset_lexicon import LexiconOfRolesets
from allennlp_srl_tc.layers.characters import WordBytesEncoder, WordBytesIndexer
from allennlp_srl_tc.layers.elmo import ElmoWords
from allennlp_srl_tc.layers.optimizers import FusedAdamW
from allennlp_srl_tc.layers.piece_indexer import WordPieceIndexer
from allennlp_srl_tc.layers.recurrent import PaddedGru, PaddedLstm
from allennlp_srl_tc.layers.samplers import JointBucketSampler
from allennlp_srl_tc.layers.tokenizer import WordTokenizer
from allennlp_srl_tc.layers.transformer import TransformerWords
from allennlp_srl_tc.layers.vectors import FixedVectors
from allennlp_srl_tc.reading.model import SrlBidaf
from allennlp_srl_tc.reading.predictor import OfficialSquadPredictor, SrlBidafPredictor
from allennlp_srl_tc.reading.reader import SrlSquadReader
from allennlp_srl_tc.reading.spans import score_squad
from allennlp_srl_tc.tagging.embedder import SrlEmbedding
from allennlp_srl_tc.tagging.indexer import SrlTagIndexer
from allennlp_srl_tc.tagging.wrapper import SrlTaggedReader
from srl_tc.files.errors import InputError
from srl_tc.labeler.labeler import Labeler

__all__ = [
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
    "LexiconOfRolesets",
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
    "SrlExport",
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
