// allennlp-models' srl_bert on the labeler's data, for benchmarks.labeler_accuracy to score.
// Train it with: --include-package benchmarks.bfloat16
local bert = 'google-bert/bert-base-uncased';
{
  dataset_reader: { type: 'srl', bert_model_name: bert },
  train_data_path: 'data/propbank_ewt/train',
  // Its own metric starts Perl for every batch, which would use up the training time.
  model: { type: 'srl_bert', bert_model: bert, embedding_dropout: 0.1, ignore_span_metric: true },
  // 1,875 batches are 1.4 passes over the data, and take about as long as the teacher's training.
  data_loader: { batch_sampler: { type: 'bucket', batch_size: 32 }, batches_per_epoch: 375 },
  trainer: {
    optimizer: { type: 'fused_adamw', lr: 5e-5, weight_decay: 0.01 },
    learning_rate_scheduler: { type: 'slanted_triangular', cut_frac: 0.16 },
    grad_norm: 1,
    num_epochs: 5,
    callbacks: ['bert_in_bfloat16'],
    checkpointer: { keep_most_recent_by_count: 1 },
    run_confidence_checks: false,
  },
}
