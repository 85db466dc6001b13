"""The `shoal` command."""

import os
import sys

from shoal._library import PREFIX


def main() -> None:
    program = PREFIX / "bin" / "shoal"
    os.execv(program, [str(program), *sys.argv[1:]])


if __name__ == "__main__":
    main()
