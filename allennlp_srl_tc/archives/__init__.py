"""What a model archive carries, how it is checked, and the ready ones."""
