"""FES-LM, the language model over events."""
