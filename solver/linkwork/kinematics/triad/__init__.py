"""Every assembly of a plate on three legs."""
