// The paper's model over the first subword of each word in BERT-large (Table 5).
(import 'bidaf.libsonnet') + (import '../vectors.libsonnet').bert_large + { dropout:: 0.1, batch_size:: 24 }
