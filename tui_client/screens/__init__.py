"""One module for each screen. A screen draws state and turns commands into changes to it."""
