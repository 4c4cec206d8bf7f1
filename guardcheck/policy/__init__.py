"""Policy files: finding, reading and checking them."""
