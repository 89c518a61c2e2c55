"""The answer as text, HTML, LaTeX, JSON or CSV."""
