"""The widgets of the workbench: its side panel, its row of views, and the matrices."""
