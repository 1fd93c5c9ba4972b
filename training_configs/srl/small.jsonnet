// A labeler that two CPU cores train from gold frames alone.
(import 'labeler.libsonnet') {
  encoder_learning_rate:: 2e-4,
  head_learning_rate:: 3e-3,
  model+: {
    backbone: {
      // Uncased, so that capitals or their absence cannot change a frame.
      pretrained_file: 'sentence-transformers/all-MiniLM-L6-v2',
      changes: { attention_probs_dropout_prob: 0.0 },
    },
    word_encoder: $.bilstm(384, 128),
    role_encoder: $.bilstm(128, 96, num_layers=2, dropout=0.1),
    dropout: 0.15,
    syntax_weight: 0.4,
  },
  // Frozen, the vectors of words that the corpus lacks stay comparable with the rest.
  trainer+: { num_epochs: 10, no_grad: ['word_embeddings'] },
}
