"""The programs that the Go side starts: the warm interpreter, and the jobs of its forks."""
