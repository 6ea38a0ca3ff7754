"""Changing a design by its values."""
