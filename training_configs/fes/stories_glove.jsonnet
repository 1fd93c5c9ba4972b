// Our best model for Story Cloze: `stories`, with pretrained vectors for its words and verbs.
(import 'stories.jsonnet') {
  words:: 'all',
  vocabulary+: { min_count+: { fes_words: 8 } },
  model+: {
    word_vectors: { pretrained_file: (import '../vectors.libsonnet').glove_50.glove, embedding_dim: 50 },
  },
}
