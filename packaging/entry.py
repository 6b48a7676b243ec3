"""Where the bundle's executables start."""

import sys

from fingerclass_gui.__main__ import main

sys.exit(main())
