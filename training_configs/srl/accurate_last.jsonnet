// The last stage of ready://accurate, which lets the second stage's learning rate fall to zero.
(import 'accurate_again.jsonnet') {
  encoder_learning_rate:: 8.5e-5,
  head_learning_rate:: 3.4e-4,
  warmup_steps:: 20,

  data_loader+: { batches_per_epoch: 1000 },
  trainer+: { num_epochs: 1, learning_rate_scheduler+: { num_epochs: 1 } },
}
