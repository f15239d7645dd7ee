"""Many classes, and choosing C and the kernel."""
