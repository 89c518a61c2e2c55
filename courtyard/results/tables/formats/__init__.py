"""From a file's bytes to a table of cells, as they were written."""
