// discourse.jsonnet's comparison with ready://events. See docs/results.md for the two ablations.
(import 'discourse.jsonnet') {
  variants: [{ name: 'base' }, { name: 'FES-LM', changes: { fes_lm:: 'ready://events' } }] + [
    { name: 'without ' + aspect, changes: { fes_lm:: 'runs/without_%s/model.tar.gz' % aspect } }
    for aspect in ['entities', 'sentiment']
  ],
}
