// FES-LM with the paper's settings. Fields with `::` are settings to override.
{
  // 'log_bilinear', 'cbow', 'skip_gram' or 'recurrent'.
  context:: 'log_bilinear',
  aspects:: ['frames', 'entities', 'sentiment'],
  // 'likelihood_ratio', 'most_informative' or 'majority_vote'.
  endings:: 'likelihood_ratio',
  // 'none', 'heads', 'clause' or 'all'.
  words:: 'none',
  // Whether frames have FrameNet's names, as in the paper, or PropBank's.
  framenet:: true,
  // The archive of a model to start from. Its vocabulary is extended.
  pretrained:: null,
  batch_events:: 1024,

  dataset_reader: { type: 'fes', words: $.words, extractor: { framenet: $.framenet } },
  // ROCStories is given out on request, and the paper's news corpus under licence.
  train_data_path: 'data/ROCStories.csv',
  datasets_for_vocab_creation: ['train'],
  vocabulary: {
    // An event has a bias of its own from its third occurrence on.
    min_count: { fes_frames: 20, fes_events: 3, fes_words: 20 },
  } + (if $.pretrained == null then {} else { type: 'extend', directory: $.pretrained }),
  model: {
    type: 'fes_lm',
    embedding_dim: 200,
    context: { type: $.context },
    aspects: $.aspects,
    endings: { type: $.endings },
    pretrained_file: $.pretrained,
  },
  data_loader: {
    batch_sampler: {
      type: 'max_tokens_sampler',
      max_tokens: $.batch_events,
      sorting_keys: ['sequences'],
    },
  },
  validation_data_loader: {
    batch_sampler: $.data_loader.batch_sampler { max_tokens: 512, padding_noise: 0 },
  },
  trainer: {
    optimizer: {
      type: 'fused_adamw',
      lr: 5e-3,
      weight_decay: 0.1,
      // Biases have far to go, and an event that is rare moves its own seldom.
      parameter_groups: [[['bias$'], { lr: 3e-2, weight_decay: 0 }]],
    },
    learning_rate_scheduler: { type: 'linear_with_warmup', warmup_steps: 20 },
    num_epochs: 4,
    run_confidence_checks: false,
    checkpointer: { keep_most_recent_by_count: 1 },
  },
}
