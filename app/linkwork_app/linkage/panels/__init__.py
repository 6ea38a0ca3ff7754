"""The side panel of a linkage: the fields of its parts, and the controls of what is shown."""
