"""Reading comprehension with BiDAF."""
