"""The recipe of the bundled labeler. `python -m scripts.build_labeler --help` runs all of it."""
