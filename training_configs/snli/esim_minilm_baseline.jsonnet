(import 'esim_minilm.jsonnet') { srl:: false }
