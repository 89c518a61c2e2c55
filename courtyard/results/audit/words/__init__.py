"""Stage 4: findings, sentences, methods and tables, written from the answer's data alone."""
