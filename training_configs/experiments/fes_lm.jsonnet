// Peng et al., Tables 3 and 5. Validate on Story Cloze; Table 3 is scored with --evaluation-data.
{
  config: import '../fes/paper.jsonnet',
  seeds: [1],
  metrics: ['most_informative_accuracy', 'majority_vote_accuracy', 'likelihood_ratio_accuracy'],
  variants: [
    { name: 'FES-LM' },
    { name: 'CBOW', changes: { context:: 'cbow' } },
    { name: 'skip-gram', changes: { context:: 'skip_gram' } },
    { name: 'without entities', changes: { aspects:: ['frames', 'sentiment'] } },
    { name: 'without sentiment', changes: { aspects:: ['frames', 'entities'] } },
    { name: 'F-LM', changes: { aspects:: ['frames'] } },
    { name: 'E-LM', changes: { aspects:: ['entities'] } },
    { name: 'S-LM', changes: { aspects:: ['sentiment'] } },
  ],
}
