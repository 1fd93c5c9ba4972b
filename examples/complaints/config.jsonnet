// Who did it, the customer or the shop? The same words can say either, so the model needs roles.
{
  dataset_reader: {
    type: 'srl_tagged',
    base_reader: {
      type: 'complaints',
      tokenizer: 'srl_words',
      token_indexers: {
        tokens: { type: 'single_id', lowercase_tokens: true },
        srl: { type: 'srl_tags' },
      },
    },
  },
  train_data_path: 'train.tsv',
  model: {
    type: 'basic_classifier',
    text_field_embedder: {
      token_embedders: {
        tokens: { type: 'embedding', embedding_dim: 10 },
        srl: { type: 'srl_embedding' },
      },
    },
    // One word at a time: this encoder cannot see their order.
    seq2vec_encoder: { type: 'cnn', embedding_dim: 10 + 5, num_filters: 32, ngram_filter_sizes: [1] },
  },
  data_loader: { batch_size: 12 },
  trainer: { optimizer: { type: 'adam', lr: 0.03 }, num_epochs: 30 },
}
