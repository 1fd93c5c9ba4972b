// A labeler over all of roberta-base, from gold frames alone.
(import 'labeler.libsonnet') {
  layers:: 12,
  frozen_layers:: 2,
  encoder_learning_rate:: 8e-5,
  head_learning_rate:: 2e-3,
  batch_words:: 576,
  warmup_steps:: 200,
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
    num_epochs: 8,
    no_grad: ['transformer.embeddings'] + [
      'layer\\.%d\\.' % layer
      for layer in std.range(0, $.frozen_layers - 1)
    ],
  },
}
