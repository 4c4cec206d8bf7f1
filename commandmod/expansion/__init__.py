"""Word expansion, in the order that bash does it: braces, tildes, parameters and commands, fields, globs."""
