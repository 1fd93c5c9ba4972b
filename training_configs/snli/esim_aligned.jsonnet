// The recommended model for a CPU: words are compared with those in the same role in the other text.
(import 'esim_small.jsonnet') {
  align:: true,
  kinds:: ['verb', 'noun', 'adjective'],
  max_frames:: 4,
  // Tag vectors beside the alignment lower the accuracy.
  srl_dim:: 0,
  hidden:: 48,
  dropout:: 0.03,
  // SNLI has almost no pair that turns on who did what to whom.
  dataset_reader+: { swapped_pairs: 900 },
  trainer+: { num_epochs: 3, optimizer+: { lr: 8e-3 } },
}
