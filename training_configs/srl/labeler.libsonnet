// What every one-pass labeler shares. Fields with `::` are settings to override.
{
  encoder_learning_rate:: error 'set encoder_learning_rate',
  head_learning_rate:: 1e-3,
  batch_words:: 512,
  warmup_steps:: 200,
  bilstm(input_size, hidden_size, num_layers=1, dropout=0):: {
    type: 'padded_lstm',
    input_size: input_size,
    hidden_size: hidden_size,
    num_layers: num_layers,
    dropout: dropout,
    bidirectional: true,
  },

  dataset_reader: { type: 'propbank' },
  // PropBank has no download that includes the words: see docs/training-a-labeler.md.
  train_data_path: 'data/propbank_ewt/train',
  validation_data_path: 'data/propbank_ewt/dev',
  // Otherwise the lexicon would learn the validation set's senses.
  datasets_for_vocab_creation: ['train'],
  model: {
    type: 'srl_labeler',
    // PropBank's frame files. Without them, only senses seen in training can be predicted.
    lexicon: { pretrained_file: null },
  },
  data_loader: {
    // Batches of equal sentence counts would give long sentences too little weight.
    batch_sampler: { type: 'max_tokens_sampler', max_tokens: $.batch_words },
  },
  validation_data_loader: {
    batch_sampler: { type: 'bucket', batch_size: 128, shuffle: false },
  },
  trainer: {
    optimizer: {
      type: 'fused_adamw',
      lr: $.head_learning_rate,
      betas: [0.9, 0.98],
      weight_decay: 0.01,
      parameter_groups: [[['transformer'], { lr: $.encoder_learning_rate }]],
    },
    learning_rate_scheduler: { type: 'linear_with_warmup', warmup_steps: $.warmup_steps },
    grad_norm: 2,
    validation_metric: ['+span_f1', '+span_f1_own_predicates'],
    run_confidence_checks: false,
    checkpointer: { keep_most_recent_by_count: 1 },
  },
}
