"""The state of a shell as the walker sees it, and the access to files and streams that every step goes through."""
