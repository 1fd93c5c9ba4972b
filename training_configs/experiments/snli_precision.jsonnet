// Whether bfloat16 costs accuracy in an ESIM of the paper's width. It needs hardware that has it.
{
  config: (import '../snli/esim_small.jsonnet') {
    hidden:: 300,
    trainer+: { num_epochs: 2, optimizer+: { lr: 1e-3 } },
  },
  variants: [{ name: 'float32' }, { name: 'bfloat16', changes: { mixed_precision:: true } }],
}
