"""The terminal client, and the `inarow` command."""
