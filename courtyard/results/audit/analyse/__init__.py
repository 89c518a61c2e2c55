"""From results to an answer, as plain data. It writes no English."""
