// Peng et al., Tables 3 and 5. Validate on Story Cloze; Table 3 is scored with --evaluation-data.
{
  config: import '../fes/paper.jsonnet',
  seeds: [1],
  metrics: [
    method + '_accuracy'
    for method in [
      'most_informative',
      'majority_vote',
      'most_informative_without_biases',
      'majority_vote_without_biases',
      'likelihood_ratio',
    ]
  ],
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
