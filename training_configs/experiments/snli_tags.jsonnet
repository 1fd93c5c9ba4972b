// Zhang et al., Table 6: other tags in the place of roles.
{
  config: import '../snli/esim_elmo.jsonnet',
  seeds: [1, 2, 3, 4, 5],
  variants: [
    { name: 'no tags', changes: { srl:: false } },
    { name: 'one frame' },
    { name: 'parts of speech', changes: { tags:: 'pos' } },
    { name: 'entities', changes: { tags:: 'entities' } },
  ],
}
