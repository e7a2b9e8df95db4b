"""Gets firmware onto a board: through pyOCD, or as a file for another programmer."""
