"""A round robin between the bots in a folder, and its results."""
