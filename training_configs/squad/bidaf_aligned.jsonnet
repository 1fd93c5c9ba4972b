// bidaf_small, whose words are also compared with those in the same role in the other text.
(import 'bidaf_small.jsonnet') {
  align:: true,
  kinds:: ['verb', 'noun', 'adjective'],
  max_frames:: 4,
  srl_dim:: 0,
}
