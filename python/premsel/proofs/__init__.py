"""What follows a verdict: a proof or a model, the answer to a question, and their checks."""
