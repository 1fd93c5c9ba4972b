(import 'esim_bert_base.jsonnet') { srl:: false }
