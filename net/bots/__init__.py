"""Tools for people who script bots, and the `inarow-bot` command."""
