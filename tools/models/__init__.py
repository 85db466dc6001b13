"""Generators of the underwater scenes' models. Lengths are metres, and y is up."""
