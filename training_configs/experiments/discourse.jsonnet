// Peng et al., Table 4. FES_RUNS names the folder of the fes_lm experiment.
local with(variant) = { fes_lm:: '%s/%s/seed-1/model.tar.gz' % [std.extVar('FES_RUNS'), variant] };
{
  config: import '../discourse/senses.jsonnet',
  metrics: ['accuracy', 'explicit_accuracy', 'implicit_accuracy'],
  variants: [
    { name: 'base' },
    { name: 'FES-LM', changes: with('fes-lm') },
    { name: 'without entities', changes: with('without-entities') },
    { name: 'without sentiment', changes: with('without-sentiment') },
  ],
}
