"""Works out what a command line will do to a tree of files. It reads, and never writes."""
