"""What is asked of a solved document: its quantities, its sampled run, and edits in mid-cycle."""
