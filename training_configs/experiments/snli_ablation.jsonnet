// Zhang et al., Table 4: without ELMo, without roles, and without both.
local glove = (import '../vectors.libsonnet').glove_300 { elmo:: false };
{
  config: import '../snli/esim_elmo.jsonnet',
  seeds: [1, 2, 3, 4, 5],
  variants: [
    { name: 'ELMo and roles' },
    { name: 'without ELMo', changes: glove },
    { name: 'without roles', changes: { srl:: false } },
    { name: 'without both', changes: glove { srl:: false } },
  ],
}
