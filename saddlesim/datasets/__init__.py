"""Labelled examples, from arrays and from files."""
