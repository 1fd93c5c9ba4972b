// Zhang et al., Table 3: with and without roles.
{
  config: import '../snli/esim_bert_large.jsonnet',
  seeds: [1, 2, 3, 4, 5],
  variants: [
    { name: 'baseline', changes: { srl:: false } },
    { name: 'with roles' },
  ],
}
