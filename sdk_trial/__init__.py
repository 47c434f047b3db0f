"""Runs the official Python SDK's own tests with a generated package in place of its types."""
