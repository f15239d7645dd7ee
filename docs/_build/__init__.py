"""Code that builds the site. None of it is in the wheel."""
