// Section 3.1 of "Explicit Contextual Semantics for Text Comprehension": ELMo and a predicate
// indicator under 8 interleaved highway LSTM layers. As a labeler, it takes its verbs from spaCy.
// The paper gives no sizes or optimizer; these follow He et al. (2017), whose model it adopts.
local elmo = 'https://allennlp.s3.amazonaws.com/models/elmo/2x4096_512_2048cnn_2xhighway/elmo_2x4096_512_2048cnn_2xhighway_';
{
  dataset_reader: { type: 'srl', token_indexers: { elmo: { type: 'elmo_characters' } } },
  // OntoNotes 5.0 needs a licence from the LDC. Any folder of .gold_conll files does.
  train_data_path: 'data/conll-2012/train',
  validation_data_path: 'data/conll-2012/development',
  model: {
    type: 'srl',
    text_field_embedder: {
      token_embedders: {
        elmo: {
          type: 'elmo_token_embedder',
          options_file: elmo + 'options.json',
          weight_file: elmo + 'weights.hdf5',
          dropout: 0.1,
        },
      },
    },
    binary_feature_dim: 100,
    encoder: {
      type: 'alternating_lstm',
      input_size: 2 * 512 + 100,
      hidden_size: 300,
      num_layers: 8,
      recurrent_dropout_probability: 0.1,
      use_highway: true,
    },
  },
  data_loader: { batch_sampler: { type: 'bucket', batch_size: 80 } },
  trainer: {
    optimizer: { type: 'adadelta', rho: 0.95 },
    grad_norm: 1,
    num_epochs: 500,
    patience: 50,
    validation_metric: '+f1-measure-overall',
  },
}
