"""Frames, what they mean, and the forms in which they are read and written."""
