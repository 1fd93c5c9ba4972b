"""Distillation of a labeler. `python -m scripts.build_labeler --help` runs all of it."""
