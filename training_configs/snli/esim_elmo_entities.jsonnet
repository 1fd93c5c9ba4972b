(import 'esim_elmo.jsonnet') { tags:: 'entities' }
