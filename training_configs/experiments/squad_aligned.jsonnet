// Whether the variant that is best for entailment helps to answer questions.
{
  config: (import '../squad/bidaf_aligned.jsonnet') { trainer+: { num_epochs: 3 } },
  seeds: [1, 2],
  metrics: ['f1', 'em'],
  variants: [
    { name: 'aligned words', changes: { srl:: false } },
    { name: 'aligned roles' },
  ],
}
