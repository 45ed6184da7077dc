"""The conversation with each kind of bot."""
