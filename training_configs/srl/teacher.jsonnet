// The accurate tier, and the source of the student's training data.
(import 'labeler.libsonnet') {
  encoder_learning_rate:: 5e-5,
  model+: {
    backbone: { pretrained_file: 'FacebookAI/roberta-base' },
    role_encoder: $.bilstm(384, 256, num_layers=2, dropout=0.2),
    dropout: 0.2,
    syntax_weight: 0.3,
    case_noise: 0.06,
  },
  trainer+: { num_epochs: 10 },
}
