"""What `impact` found, with one module for each format."""
