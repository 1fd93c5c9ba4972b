// Whether bfloat16 costs accuracy in a BiDAF with the paper's GRUs. It needs hardware that has it.
{
  config: (import '../squad/bidaf_small.jsonnet') {
    hidden:: 90,
    rnn:: 'padded_gru',
    trainer+: { num_epochs: 2 },
  },
  metrics: ['f1', 'em'],
  variants: [{ name: 'float32' }, { name: 'bfloat16', changes: { mixed_precision:: true } }],
}
