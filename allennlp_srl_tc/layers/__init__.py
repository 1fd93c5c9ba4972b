"""Encoders, embedders, samplers and other parts that several models share."""
