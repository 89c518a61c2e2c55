"""From a table's rows to the results of each group of models."""
