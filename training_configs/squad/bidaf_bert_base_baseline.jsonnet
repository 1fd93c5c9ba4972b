(import 'bidaf_bert_base.jsonnet') { srl:: false }
