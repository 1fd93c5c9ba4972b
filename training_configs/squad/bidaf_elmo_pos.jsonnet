(import 'bidaf_elmo.jsonnet') { tags:: 'pos' }
