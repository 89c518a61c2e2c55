"""Stage 5: the answer as text, HTML, LaTeX, JSON or CSV."""
