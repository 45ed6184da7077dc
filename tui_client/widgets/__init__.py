"""Parts that screens are built from. They draw what they are given, and keep nothing."""
