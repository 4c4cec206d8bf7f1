"""The policies in force on this machine: found, read, and put in place for the rules."""
