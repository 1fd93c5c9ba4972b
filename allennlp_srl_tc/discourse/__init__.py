"""The senses of discourse relations, with features from FES-LM."""
