// Whether roles help a model that trains on the same rewritten pairs without them.
{
  config: import '../snli/esim_robust.jsonnet',
  variants: [{ name: 'no roles', changes: { srl:: false } }, { name: 'roles' }],
}
