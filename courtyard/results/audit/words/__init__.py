"""Findings, sentences, methods and tables, written from the answer's data alone."""
