"""The protocols that the chapters and the command line share."""
