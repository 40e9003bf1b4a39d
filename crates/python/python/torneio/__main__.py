"""The `torneio` command."""

import signal
import sys

from torneio import _native


def main() -> int:
    # The command handles Ctrl-C itself, and Python must not raise for it afterwards.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    return _native.command(["torneio", *sys.argv[1:]])


if __name__ == "__main__":
    sys.exit(main())
