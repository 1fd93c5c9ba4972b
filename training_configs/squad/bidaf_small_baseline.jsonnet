(import 'bidaf_small.jsonnet') { srl:: false }
