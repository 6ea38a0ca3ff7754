"""The values of formulas, for one design or for many at once."""
