// The accurate tier, and the source of the student's training data. It is sized for two CPU cores;
// with a GPU, try all 12 layers, none frozen, and more epochs.
(import 'labeler.libsonnet') {
  layers:: 9,
  frozen_layers:: 3,
  encoder_learning_rate:: 1e-4,
  head_learning_rate:: 2e-3,
  batch_words:: 448,
  warmup_steps:: 150,
  model+: {
    backbone: {
      pretrained_file: 'FacebookAI/roberta-base',
      changes: { num_hidden_layers: $.layers, attention_probs_dropout_prob: 0.0 },
    },
    role_encoder: $.bilstm(256, 160, num_layers=2, dropout=0.1),
    dropout: 0.1,
    syntax_weight: 0.4,
    case_noise: 0.04,
  },
  trainer+: {
    num_epochs: 5,
    no_grad: ['transformer.embeddings'] + [
      'layer\\.%d\\.' % layer
      for layer in std.range(0, $.frozen_layers - 1)
    ],
  },
}
