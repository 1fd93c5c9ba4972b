// allennlp-models' srl_bert on the labeler's data, for benchmarks.labeler_accuracy to score.
local bert = 'google-bert/bert-base-uncased';
{
  dataset_reader: { type: 'srl', bert_model_name: bert },
  train_data_path: 'data/propbank_ewt/train',
  // Its own metric starts Perl for every batch, which would use up the training time.
  model: { type: 'srl_bert', bert_model: bert, embedding_dropout: 0.1, ignore_span_metric: true },
  data_loader: { batch_sampler: { type: 'bucket', batch_size: 48 } },
  trainer: {
    optimizer: { type: 'adamw', lr: 5e-5, weight_decay: 0.01 },
    learning_rate_scheduler: { type: 'slanted_triangular' },
    grad_norm: 1,
    num_epochs: 6,
    run_confidence_checks: false,
  },
}
