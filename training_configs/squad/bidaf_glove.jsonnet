// The paper's BiDAF without ELMo.
(import 'bidaf.libsonnet') + (import '../vectors.libsonnet').glove_300 + { characters:: true }
