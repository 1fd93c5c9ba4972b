"""Runs a labeler's network, and turns its scores into frames."""
