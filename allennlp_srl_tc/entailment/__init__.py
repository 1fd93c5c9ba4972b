"""Textual entailment with ESIM."""
