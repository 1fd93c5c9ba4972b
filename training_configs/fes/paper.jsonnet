// The paper's model on stories, with its best way of choosing an ending.
(import 'fes.libsonnet') {
  endings:: 'most_informative',
  // With them, both of the paper's methods stay five points under its figures.
  model+: { endings+: if $.endings == 'likelihood_ratio' then {} else { biases: false } },
}
