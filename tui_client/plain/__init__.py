"""The whole interface, line by line and with no escape codes: for screen readers and pipes."""
