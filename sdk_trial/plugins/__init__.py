"""Modules that are copied into the trial's environment, and run in the tested processes."""
