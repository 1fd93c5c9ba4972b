// BiDAF over a fine-tuned MiniLM, which two CPU cores train within an hour.
(import 'bidaf.libsonnet') + (import '../vectors.libsonnet').minilm + {
  // This MiniLM was trained on questions and passages read together.
  transformer:: 'cross-encoder/ms-marco-MiniLM-L6-v2',
  direct_scores:: true,
  hidden:: 48,
  rnn:: 'padded_lstm',
  dropout:: 0.1,
  batch_size:: 16,
  excerpt_words:: 50,
}
