"""What the processes share: the test model, the catalog, jobs and replies."""
