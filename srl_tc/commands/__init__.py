"""The subcommands that need no AllenNLP."""
