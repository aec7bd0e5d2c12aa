"""The search for a proof of one goal: its premises, and the session that runs attempts on them."""
