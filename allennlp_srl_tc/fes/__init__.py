"""FES-LM: events with frames, entities and sentiment, and a language model over them."""
