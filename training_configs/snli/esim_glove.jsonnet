// The paper's ESIM with 300-dimensional GloVe vectors (the "-ELMo" row of its Table 4).
(import 'esim.libsonnet') {
  glove:: '(https://nlp.stanford.edu/data/glove.840B.300d.zip)#glove.840B.300d.txt',
  word_dim:: 300,
  hidden:: 300,
  trainer+: {
    optimizer: { type: 'adam', lr: 4e-4 },
    learning_rate_scheduler: { type: 'reduce_on_plateau', mode: 'max', factor: 0.5, patience: 0 },
    num_epochs: 75,
    patience: 5,
  },
}
