"""Real provers behind one interface."""
