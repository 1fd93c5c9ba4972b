"""Frames and events for people to look at."""
