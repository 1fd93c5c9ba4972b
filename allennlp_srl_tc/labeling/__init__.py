"""The semantic role labeler: frames, training, inference and scoring."""
