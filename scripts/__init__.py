"""Maintenance scripts. None is part of the tool."""
