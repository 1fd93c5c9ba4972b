// Zhang et al.'s tags against no tags, at a size for two cores.
{
  config: import '../squad/bidaf_small.jsonnet',
  metrics: ['f1', 'em'],
  variants: [{ name: 'no tags', changes: { srl:: false } }, { name: 'one frame' }],
}
