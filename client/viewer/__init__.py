"""The page that `claude-mem ui` serves. It is a client of the socket like any other."""
