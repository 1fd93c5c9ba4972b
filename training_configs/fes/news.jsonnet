// The paper's model on news, where a pronoun may start a chain. It can start `paper.jsonnet`.
(import 'fes.libsonnet') {
  train_data_path: 'data/news',
  dataset_reader+: { extractor+: { pronoun_rule: false } },
}
