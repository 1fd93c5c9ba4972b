// The paper's main entailment model (Table 3).
(import 'esim.libsonnet') { elmo:: true }
