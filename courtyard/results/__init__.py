"""Tools for a researcher's own results. They know nothing of the yard."""
