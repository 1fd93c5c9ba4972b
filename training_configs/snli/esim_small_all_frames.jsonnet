(import 'esim_small.jsonnet') { max_frames:: 3, srl_dim:: 10 }
