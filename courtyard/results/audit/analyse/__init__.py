"""Stage 3: from results to an answer, as plain data. It writes no English."""
