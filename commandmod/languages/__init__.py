"""The small languages that programs take as arguments or input. Nothing here knows of the shell or of files."""
