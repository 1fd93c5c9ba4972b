// BiDAF with roles over a frozen DistilBERT that has been trained on all of SQuAD 1.1.
(import 'bidaf.libsonnet') + (import '../vectors.libsonnet').squad_distilbert + {
  direct_scores:: true,
  hidden:: 48,
  rnn:: 'padded_lstm',
  dropout:: 0.05,
  batch_size:: 16,
  excerpt_words:: 50,
}
