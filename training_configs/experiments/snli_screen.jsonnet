// Every kind of tag, with a model that trains in minutes. All variants read the same pairs.
local paper = { align:: false, kinds:: null, max_frames:: 1, srl_dim:: 5 };
{
  config: import '../snli/esim_aligned.jsonnet',
  variants: [
    { name: 'no tags', changes: paper { srl:: false } },
    { name: 'one frame', changes: paper },
    { name: 'all frames', changes: { align:: false, srl_dim:: 10 } },
    { name: 'parts of speech', changes: paper { tags:: 'pos' } },
    { name: 'entities', changes: paper { tags:: 'entities' } },
    { name: 'shuffled tags', changes: paper { shuffle_tags:: true } },
    { name: 'aligned words', changes: { srl:: false } },
    { name: 'aligned roles' },
    { name: 'aligned roles and tags', changes: { srl_dim:: 10 } },
    { name: 'aligned roles and tags, shuffled', changes: { srl_dim:: 10, shuffle_tags:: true } },
  ],
}
