"""What is said to a database: SQL, and the commands of Redis and MongoDB."""
