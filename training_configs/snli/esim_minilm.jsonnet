// ESIM over a fine-tuned MiniLM, which two CPU cores train within an hour.
(import 'esim.libsonnet') + (import '../vectors.libsonnet').minilm + {
  hidden:: 96,
  dropout:: 0.1,
  // The transformer sorts each batch by length itself.
  data_loader+: { batch_sampler+: { type: 'bucket', sorting_keys: ['premise'] } },
}
