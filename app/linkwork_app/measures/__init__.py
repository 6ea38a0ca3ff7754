"""Measures in the window, for both kinds of document: their values, plots, menus and tab."""
