"""Corpora as users have them: folders, archives, tables, JSON Lines and plain text."""
