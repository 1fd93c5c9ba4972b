// The screen's best variant and the paper's, against the best one's model without roles.
// In the screen's folder it reuses the screen's runs.
local screen = import 'snli_screen.jsonnet';
screen {
  seeds: [1, 2, 3, 4, 5],
  variants: [
    variant
    for name in ['aligned words', 'aligned roles', 'no tags', 'one frame']
    for variant in screen.variants
    if variant.name == name
  ],
}
