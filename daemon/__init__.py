"""What holds state: the socket server, the watcher, the store and recall."""
