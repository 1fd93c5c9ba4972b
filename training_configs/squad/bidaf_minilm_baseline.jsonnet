(import 'bidaf_minilm.jsonnet') { srl:: false }
