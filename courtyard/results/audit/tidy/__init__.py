"""Stage 2: from cells to each group's results: numbers, names, shapes and summary rows."""
