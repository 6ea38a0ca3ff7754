"""A linkage's Assur groups in solving order, and its freedoms."""
