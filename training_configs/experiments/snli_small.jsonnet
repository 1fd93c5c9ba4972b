// Whether roles help the ESIM that two CPU cores train in minutes.
{
  config: import '../snli/esim_small.jsonnet',
  seeds: [1, 2, 3, 4, 5],
  variants: [
    { name: 'no tags', changes: { srl:: false } },
    { name: 'one frame' },
    { name: 'all frames', changes: { max_frames:: 3, srl_dim:: 10 } },
  ],
}
