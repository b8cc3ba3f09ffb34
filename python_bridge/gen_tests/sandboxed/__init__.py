"""What runs beside the user's code, in child processes."""
