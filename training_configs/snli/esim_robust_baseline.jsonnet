(import 'esim_robust.jsonnet') { srl:: false }
