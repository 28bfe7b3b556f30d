"""`python -m pyhclust`."""

import sys

from pyhclust._cli.main import main

if __name__ == "__main__":
    sys.exit(main())
