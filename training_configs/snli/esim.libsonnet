// ESIM over word vectors and tags. Fields with `::` are settings, here and in words.libsonnet.
local snli(part) = 'https://nlp.stanford.edu/projects/snli/snli_1.0.zip!snli_1.0/snli_1.0_%s.jsonl' % part;
(import '../words.libsonnet') {
  hidden:: 300,
  dropout:: 0.5,
  batch_size:: 32,

  local bilstm(input_size) = {
    type: 'padded_lstm',
    input_size: input_size,
    hidden_size: $.hidden,
    bidirectional: true,
  },
  local layer(input_dim, output_dim, activation) = {
    input_dim: input_dim,
    hidden_dims: output_dim,
    num_layers: 1,
    activations: activation,
  },

  dataset_reader+: { type: 'srl_snli' },
  train_data_path: snli('train'),
  validation_data_path: snli('dev'),
  model+: {
    type: 'srl_esim',
    [if $.mixed_precision then 'mixed_precision']: true,
    dropout: $.dropout,
    encoder: bilstm($.embedding_dim),
    matrix_attention: { type: 'dot_product' },
    projection_feedforward: layer(8 * $.hidden, $.hidden, 'relu'),
    inference_encoder: bilstm($.hidden),
    output_feedforward: layer(8 * $.hidden, $.hidden, 'relu') { dropout: $.dropout },
    initializer: {
      regexes: [
        ['^_(projection|output).*linear_layers.*weight', { type: 'xavier_uniform' }],
        ['^_(projection|output).*linear_layers.*bias', { type: 'zero' }],
        ['^_(inference_)?encoder.*weight_ih.*', { type: 'xavier_uniform' }],
        ['^_(inference_)?encoder.*weight_hh.*', { type: 'orthogonal' }],
        ['^_(inference_)?encoder.*bias_ih.*', { type: 'zero' }],
        ['^_(inference_)?encoder.*bias_hh.*', { type: 'lstm_hidden_bias' }],
      ],
    },
  },
  data_loader: {
    batch_sampler: {
      type: 'joint_bucket',
      batch_size: $.batch_size,
      sorting_keys: ['premise', 'hypothesis'],
    },
  },
  trainer+: {
    optimizer: { type: 'fused_adamw', lr: 4e-4 },
    learning_rate_scheduler: { type: 'reduce_on_plateau', mode: 'max', factor: 0.5, patience: 0 },
    validation_metric: '+accuracy',
    grad_norm: 10,
    num_epochs: 75,
    patience: 5,
  },
}
