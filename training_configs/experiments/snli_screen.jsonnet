// Every kind of tag, with a model that trains in minutes.
{
  config: (import '../snli/esim_small.jsonnet') { hidden:: 48, trainer+: { num_epochs: 3, optimizer+: { lr: 4e-3 } } },
  variants: [
    { name: 'no tags', changes: { srl:: false } },
    { name: 'one frame' },
    { name: 'all frames', changes: { max_frames:: 3, srl_dim:: 10 } },
    { name: 'parts of speech', changes: { tags:: 'pos' } },
    { name: 'entities', changes: { tags:: 'entities' } },
    { name: 'shuffled tags', changes: { shuffle_tags:: true } },
  ],
}
