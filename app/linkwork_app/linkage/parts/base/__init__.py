"""What the modules of the kinds of part share."""
