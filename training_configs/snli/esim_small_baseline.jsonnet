(import 'esim_small.jsonnet') { srl:: false }
