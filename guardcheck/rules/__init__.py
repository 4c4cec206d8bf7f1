"""What the rules make of a forecast. They see neither the line's text nor the disk. `kinds` lists them."""
