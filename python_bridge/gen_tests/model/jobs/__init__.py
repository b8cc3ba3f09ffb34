"""One file for each kind of child process: the job that it gets, and the messages that it sends."""
