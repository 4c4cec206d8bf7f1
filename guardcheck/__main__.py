"""`python -m guardcheck` is the same as `guard-check`."""

import sys

from guardcheck.cli import main

sys.exit(main())
