"""Reading users' files, and the one way to write an output."""
