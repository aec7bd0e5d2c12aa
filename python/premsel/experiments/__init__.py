"""Experiments from one config file."""
