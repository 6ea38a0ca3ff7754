"""The groups that a formula places."""
