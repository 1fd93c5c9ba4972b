// An ESIM that two CPU cores train in minutes.
(import 'esim.libsonnet') + (import '../vectors.libsonnet').glove_50 + {
  hidden:: 100,
  dropout:: 0.2,
  batch_size:: 64,
  // So narrow a model gains little from it.
  mixed_precision:: false,
  trainer+: {
    optimizer: { type: 'fused_adamw', lr: 2e-3 },
    learning_rate_scheduler: { type: 'linear_with_warmup', warmup_steps: 100 },
    num_epochs: 8,
    patience: null,
  },
}
