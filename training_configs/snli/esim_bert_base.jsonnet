// The paper's model over the first subword of each word in BERT-base (Table 3).
(import 'esim.libsonnet') + (import '../vectors.libsonnet').bert_base + { dropout:: 0.1 }
