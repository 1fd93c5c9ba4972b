"""From documents to sentences, and to words with their offsets."""
