// An ESIM that two CPU cores train in minutes.
(import 'esim.libsonnet') {
  glove:: '(https://nlp.stanford.edu/data/glove.6B.zip)#glove.6B.50d.txt',
  word_dim:: 50,
  lowercase:: true,
  hidden:: 100,
  dropout:: 0.2,
  batch_size:: 64,
  trainer+: {
    optimizer: { type: 'adam', lr: 2e-3 },
    learning_rate_scheduler: { type: 'linear_with_warmup', warmup_steps: 100 },
    num_epochs: 8,
  },
}
