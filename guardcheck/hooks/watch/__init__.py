"""After the fact: the guarded files are compared before and after a call whose effects we could not foresee."""
