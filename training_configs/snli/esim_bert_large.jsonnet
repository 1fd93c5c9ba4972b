// The paper's model over the first subword of each word in BERT-large (Table 3).
(import 'esim.libsonnet') + (import '../vectors.libsonnet').bert_large + { dropout:: 0.1 }
