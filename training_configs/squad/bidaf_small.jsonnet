// A BiDAF over GloVe vectors that two CPU cores train in well under an hour.
(import 'bidaf.libsonnet') + (import '../vectors.libsonnet').glove_50 + {
  characters:: true,
  character_filters:: 40,
  hidden:: 48,
  rnn:: 'padded_lstm',
  batch_size:: 32,
  word_matches:: true,
  excerpt_words:: 50,
  // So narrow a model gains little from it.
  mixed_precision:: false,
  trainer+: {
    optimizer: { type: 'fused_adamw', lr: 4e-3 },
    learning_rate_scheduler: { type: 'linear_with_warmup', warmup_steps: 100 },
    moving_average: null,
    num_epochs: 10,
    patience: null,
  },
}
