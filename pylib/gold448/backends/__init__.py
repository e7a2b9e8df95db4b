"""The places where the arithmetic can run, behind the one interface in `base`."""
