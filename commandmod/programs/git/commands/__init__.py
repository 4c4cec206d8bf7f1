"""What each subcommand does. A module is imported only when one of its commands is walked."""
