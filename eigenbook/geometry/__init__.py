"""Rotations, Gaussians and the paths between them. No plotting and no files."""
