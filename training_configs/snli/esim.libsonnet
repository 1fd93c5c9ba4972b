// ESIM over GloVe vectors and role tags. Fields with `::` are settings to override.
local snli(part) = 'https://nlp.stanford.edu/projects/snli/snli_1.0.zip!snli_1.0/snli_1.0_%s.jsonl' % part;
{
  // The one switch for the baseline: see esim_small_baseline.jsonnet.
  srl:: true,
  srl_dim:: 5,
  glove:: error 'set glove',
  word_dim:: error 'set word_dim',
  train_words:: true,
  lowercase:: false,
  hidden:: error 'set hidden',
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

  dataset_reader: {
    type: 'srl_snli',
    srl: $.srl,
    token_indexers: {
      tokens: { type: 'single_id', lowercase_tokens: $.lowercase },
      [if $.srl then 'srl']: { type: 'srl_tags' },
    },
  },
  train_data_path: snli('train'),
  validation_data_path: snli('dev'),
  datasets_for_vocab_creation: ['train'],
  vocabulary: { tokens_to_add: { labels: ['entailment', 'contradiction', 'neutral'] } },
  model: {
    type: 'srl_esim',
    dropout: $.dropout,
    text_field_embedder: {
      token_embedders: {
        tokens: {
          type: 'embedding',
          pretrained_file: $.glove,
          embedding_dim: $.word_dim,
          trainable: $.train_words,
        },
        [if $.srl then 'srl']: { type: 'srl_embedding', embedding_dim: $.srl_dim },
      },
    },
    encoder: bilstm($.word_dim + (if $.srl then $.srl_dim else 0)),
    matrix_attention: { type: 'dot_product' },
    projection_feedforward: layer(8 * $.hidden, $.hidden, 'relu'),
    inference_encoder: bilstm($.hidden),
    output_feedforward: layer(8 * $.hidden, $.hidden, 'relu') { dropout: $.dropout },
    output_logit: layer($.hidden, 3, 'linear'),
    initializer: {
      regexes: [
        ['.*linear_layers.*weight', { type: 'xavier_uniform' }],
        ['.*linear_layers.*bias', { type: 'zero' }],
        ['.*weight_ih.*', { type: 'xavier_uniform' }],
        ['.*weight_hh.*', { type: 'orthogonal' }],
        ['.*bias_ih.*', { type: 'zero' }],
        ['.*bias_hh.*', { type: 'lstm_hidden_bias' }],
      ],
    },
  },
  data_loader: {
    batch_sampler: { type: 'bucket', batch_size: $.batch_size, sorting_keys: ['premise'] },
  },
  trainer: {
    validation_metric: '+accuracy',
    grad_norm: 10,
    checkpointer: { keep_most_recent_by_count: 1 },
  },
}
