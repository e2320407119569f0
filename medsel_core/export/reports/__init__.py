"""A report for each kind of analysis, ordered by the topics of STARD and TRIPOD+AI."""
