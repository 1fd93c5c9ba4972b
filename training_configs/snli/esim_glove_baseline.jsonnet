(import 'esim_glove.jsonnet') { srl:: false }
