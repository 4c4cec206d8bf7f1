"""Files of named commands. Each reader works out what its tool would run, and hands that to a `Host`."""
