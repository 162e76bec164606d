import sys

from sketchbias.cli import main

sys.exit(main())
