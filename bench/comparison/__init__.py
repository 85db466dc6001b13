"""Measures Shoal beside other renderers."""
