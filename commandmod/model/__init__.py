"""The vocabulary: values, content, operations and what a line says. It imports nothing else of ours."""
