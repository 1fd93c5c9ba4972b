// Whether roles help to tell paraphrases from sentences that have nearly the same words.
{
  config: (import '../snli/esim_robust.jsonnet') {
    dataset_reader+: { labels: ['0', '1'], rewritten_pairs: 0 },
    train_data_path: 'data/paws_train.tsv',
    validation_data_path: null,
    trainer+: { validation_metric: '-loss' },
  },
  variants: [{ name: 'no roles', changes: { srl:: false } }, { name: 'roles' }],
}
