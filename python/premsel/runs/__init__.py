"""Prover runs: attempts, their schedules and their store."""
