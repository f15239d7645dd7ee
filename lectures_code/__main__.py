"""`python -m lectures_code` is the same as `lectures-code`."""

import sys

from lectures_code.study.cli import main

if __name__ == "__main__":
    sys.exit(main())
