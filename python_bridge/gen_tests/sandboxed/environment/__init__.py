"""The mock layer: the files, processes and clocks that the code under test sees."""
