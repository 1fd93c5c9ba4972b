// Zhang et al., Figure 4: the size of the role embedding.
{
  config: import '../squad/bidaf_elmo.jsonnet',
  seeds: [1, 2, 3, 4, 5],
  metrics: ['f1', 'em'],
  x_label: 'dimensions of the role embedding',
  variants: [{ name: 'baseline', changes: { srl:: false } }] + [
    { name: '%d dimensions' % size, x: size, changes: { srl_dim:: size } }
    for size in [1, 2, 5, 10, 20, 50, 100]
  ],
}
