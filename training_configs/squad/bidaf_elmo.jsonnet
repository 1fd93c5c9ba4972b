// The paper's main reading model (Table 5), with ELMo before and after the first GRU.
(import 'bidaf_glove.jsonnet') { elmo:: true, elmo_twice:: true }
