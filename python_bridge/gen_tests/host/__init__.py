"""The main process. It never imports the user's code."""
