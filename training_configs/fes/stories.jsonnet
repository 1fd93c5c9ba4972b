// Our best model for Story Cloze: the paper's events with their clauses' words, read by an LSTM.
(import 'fes.libsonnet') {
  context:: 'recurrent',
  words:: 'clause',
  dataset_reader+: { negation_flips: true },
  model+: { sentence_positions: true, dropout: 0.2 },
}
