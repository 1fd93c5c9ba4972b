(import 'esim_elmo.jsonnet') { tags:: 'pos' }
