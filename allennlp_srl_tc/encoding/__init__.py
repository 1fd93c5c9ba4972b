"""Word vectors that the entailment and reading models share."""
