"""Builds the ready labelers. See docs/training-a-labeler.md."""

from allennlp_srl_tc.distillation.recipe import main, pack

__all__ = ["main", "pack"]

if __name__ == "__main__":
    main()
