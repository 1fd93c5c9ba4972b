"""Finds the events of a text: frames with their entities and sentiment."""
