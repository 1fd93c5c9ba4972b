"""Users' files, words with offsets, and sentences."""
