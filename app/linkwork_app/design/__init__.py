"""Parameters, goals and studies in the window, for both kinds of document."""
