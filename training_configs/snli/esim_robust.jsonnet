// Aligned roles and enclosed frames, over a small adapted transformer.
(import 'esim.libsonnet') + (import '../vectors.libsonnet').nli_minilm + {
  align:: true,
  kinds:: ['verb', 'noun', 'adjective'],
  max_frames:: 4,
  srl_dim:: 0,
  hidden:: 48,
  dropout:: 0.05,
  batch_size:: 64,

  dataset_reader+: { frame_matches: true, rewritten_pairs: 6000, rewritten_from: [] },
  model+: { frame_matches: true },
  // The transformer sorts each batch by length itself.
  data_loader+: { batch_sampler+: { type: 'bucket', sorting_keys: ['premise'] } },
  trainer+: { optimizer+: { parameter_groups+: [[['_frame_scores'], { lr: 1e-2 }]] } },
}
