"""The editor of tables and programs: rows of numbers, and a plot whose points can be dragged."""
