"""Where zsh expands words otherwise than bash. A form that we don't model is an unknown part of its word."""
