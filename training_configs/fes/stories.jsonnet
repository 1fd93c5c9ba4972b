// For Story Cloze: the paper's events with their clauses' words, read by an LSTM.
(import 'fes.libsonnet') {
  context:: 'recurrent',
  words:: 'clause',
  framenet:: false,
  batch_events:: 2048,
  dataset_reader+: { negation_flips: true },  // For corpora of format version 1.
  model+: { sentence_positions: true, dropout: 0.2 },
}
