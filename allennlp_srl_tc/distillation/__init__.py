"""Trains the ready labelers: a large teacher, and a small student that learns from it."""
