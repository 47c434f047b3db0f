"""Reports for people and for programs, with a folder for each command."""
