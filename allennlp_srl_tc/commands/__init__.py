"""Subcommands of the AllenNLP command line."""
