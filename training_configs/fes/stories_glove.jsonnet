// `stories`, with pretrained vectors for its words. On 58,286 stories they brought no gain.
(import 'stories.jsonnet') {
  model+: {
    word_vectors: { pretrained_file: (import '../vectors.libsonnet').glove_50.glove, embedding_dim: 50 },
  },
}
