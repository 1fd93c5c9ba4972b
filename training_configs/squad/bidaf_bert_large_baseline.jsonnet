(import 'bidaf_bert_large.jsonnet') { srl:: false }
