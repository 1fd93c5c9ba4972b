(import 'esim_bert_large.jsonnet') { srl:: false }
