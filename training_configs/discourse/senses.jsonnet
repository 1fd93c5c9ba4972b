// The base system. Set `fes_lm` to an FES-LM's archive to add its features.
{
  fes_lm:: null,

  dataset_reader: { type: 'discourse_senses', fes_lm: $.fes_lm },
  // The shared task's data is under licence. See docs/discourse.md for the open GDTB.
  train_data_path: 'data/gdtb/train',
  validation_data_path: 'data/gdtb/dev',
  datasets_for_vocab_creation: ['train'],
  vocabulary: { min_count: { discourse_features: 2 } },
  model: { type: 'discourse_sense_classifier', dropout: 0.3 },
  data_loader: { batch_size: 64, shuffle: true },
  trainer: {
    optimizer: { type: 'adagrad', lr: 0.1, initial_accumulator_value: 1e-3 },
    validation_metric: '+accuracy',
    num_epochs: 8,
    run_confidence_checks: false,
    checkpointer: { keep_most_recent_by_count: 1 },
  },
}
