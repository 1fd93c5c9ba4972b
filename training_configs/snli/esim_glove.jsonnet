// The paper's ESIM with 300-dimensional GloVe vectors (the "-ELMo" row of its Table 4).
(import 'esim.libsonnet') + (import '../vectors.libsonnet').glove_300
