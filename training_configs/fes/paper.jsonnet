// The paper's model on stories, with its best way of choosing an ending.
(import 'fes.libsonnet') { endings:: 'most_informative' }
