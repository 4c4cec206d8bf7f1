import sys

from guardcheck.cli import main

sys.exit(main())
