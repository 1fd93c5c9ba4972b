(import 'esim_aligned.jsonnet') { srl:: false }
