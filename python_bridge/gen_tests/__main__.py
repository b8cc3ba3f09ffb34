import sys

from gen_tests.cli import main

sys.exit(main())
