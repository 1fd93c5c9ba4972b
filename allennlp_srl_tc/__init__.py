"""Explicit semantics for AllenNLP. Importing this package registers all of its components."""

from allennlp_srl_tc.commands.srl_label import SrlLabel
from allennlp_srl_tc.entailment.model import SrlEsim
from allennlp_srl_tc.entailment.predictor import SrlEsimPredictor
from allennlp_srl_tc.entailment.reader import SrlSnliReader
from allennlp_srl_tc.labeling.labeler import Labeler
from allennlp_srl_tc.labeling.model import SrlLabeler
from allennlp_srl_tc.labeling.predictor import SrlLabelerPredictor
from allennlp_srl_tc.labeling.reader import PropBankReader
from allennlp_srl_tc.runtime.compatibility import ReduceOnPlateau
from allennlp_srl_tc.runtime.recurrent import PaddedLstm
from allennlp_srl_tc.tagging.embedder import SrlEmbedding
from allennlp_srl_tc.tagging.indexer import SrlTagIndexer
from allennlp_srl_tc.tagging.wrapper import SrlTaggedReader
from allennlp_srl_tc.text.files import InputError
from allennlp_srl_tc.text.words import WordTokenizer

__all__ = [
    "InputError",
    "Labeler",
    "PaddedLstm",
    "PropBankReader",
    "ReduceOnPlateau",
    "SrlEmbedding",
    "SrlEsim",
    "SrlEsimPredictor",
    "SrlLabel",
    "SrlLabeler",
    "SrlLabelerPredictor",
    "SrlSnliReader",
    "SrlTagIndexer",
    "SrlTaggedReader",
    "WordTokenizer",
]
