(import 'bidaf_glove.jsonnet') { srl:: false }
