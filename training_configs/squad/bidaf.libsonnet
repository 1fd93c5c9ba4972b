// BiDAF with self-attention, by default with Clark and Gardner's settings.
// Fields with `::` are settings, here and in words.libsonnet.
local squad(part) = 'https://rajpurkar.github.io/SQuAD-explorer/dataset/%s-v%s.json' % part;
(import '../words.libsonnet') {
  // '2.0' adds unanswerable questions.
  squad_version:: '1.1',
  hidden:: 90,
  rnn:: 'padded_gru',
  dropout:: 0.2,
  batch_size:: 45,
  word_matches:: false,
  // Whether the word vectors also score spans. The paper's models have no such path.
  direct_scores:: false,
  // Training reads only about this many words of each passage. Validation reads all.
  excerpt_words:: null,
  train_words:: false,

  local encoder(input_size) = {
    type: $.rnn,
    input_size: input_size,
    hidden_size: $.hidden,
    bidirectional: true,
  },

  dataset_reader+: {
    type: 'srl_squad',
    word_matches: $.word_matches,
    training_excerpt_words: $.excerpt_words,
  },
  train_data_path: squad(['train', $.squad_version]),
  validation_data_path: squad(['dev', $.squad_version]),
  model+: {
    type: 'srl_bidaf',
    [if $.mixed_precision then 'mixed_precision']: true,
    phrase_layer: encoder($.embedding_dim + (if $.word_matches then 4 else 0)),
    residual_encoder: encoder(2 * $.hidden),
    span_start_encoder: encoder(2 * $.hidden),
    span_end_encoder: encoder(4 * $.hidden),
    dropout: $.dropout,
    max_answer_length: 17,
    word_matches: $.word_matches,
    direct_scores: $.direct_scores,
  },
  data_loader: {
    batch_sampler: { type: 'bucket', batch_size: $.batch_size, sorting_keys: ['passage'] },
  },
  validation_data_loader: {
    batch_sampler: { type: 'bucket', batch_size: 32, sorting_keys: ['passage'], padding_noise: 0 },
  },
  trainer+: {
    optimizer: { type: 'adadelta', lr: 1.0 },
    moving_average: { type: 'exponential', decay: 0.999 },
    validation_metric: '+f1',
    grad_norm: 5,
    num_epochs: 25,
    patience: 5,
  },
}
