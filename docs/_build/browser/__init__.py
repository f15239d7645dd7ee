"""Code that runs in the reader's browser, on NumPy and the package alone."""
