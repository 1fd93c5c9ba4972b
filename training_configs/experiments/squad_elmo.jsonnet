// Zhang et al., Table 5: with and without roles.
{
  config: import '../squad/bidaf_elmo.jsonnet',
  seeds: [1, 2, 3, 4, 5],
  metrics: ['f1', 'em'],
  variants: [
    { name: 'baseline', changes: { srl:: false } },
    { name: 'with roles' },
  ],
}
