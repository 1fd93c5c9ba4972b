(import 'esim_elmo.jsonnet') { srl:: false }
