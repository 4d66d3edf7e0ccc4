import sys

from .shortcut import search


def main() -> None:
    if not (sys.argv[1:2] == ["search"] and search(sys.argv[2:])):
        from . import cli

        cli.main()


if __name__ == "__main__":
    main()
