"""What each word of a text has in common with another text, overall and in its own role."""
