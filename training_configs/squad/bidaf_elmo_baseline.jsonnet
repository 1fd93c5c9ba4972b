(import 'bidaf_elmo.jsonnet') { srl:: false }
