"""One module for each kind of part of a linkage: its record, and how edits treat it."""
