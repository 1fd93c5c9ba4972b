// For Story Cloze: the paper's events with their clauses' words, read by an LSTM.
(import 'fes.libsonnet') {
  context:: 'recurrent',
  words:: 'all',
  framenet:: false,
  batch_events:: 2048,
  dataset_reader+: { negation_flips: true },  // For corpora of format version 1.
  vocabulary+: { min_count+: { fes_words: 8 } },
  model+: { sentence_positions: true, dropout: 0.2 },
}
