"""Speed and memory, each as a ratio measured within one run."""
