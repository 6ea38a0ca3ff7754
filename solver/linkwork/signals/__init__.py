"""Functions of time or distance: the inputs' laws, roads, and where they cross zero."""
