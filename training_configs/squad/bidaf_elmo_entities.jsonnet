(import 'bidaf_elmo.jsonnet') { tags:: 'entities' }
