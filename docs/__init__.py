"""The manual, which the window shows on F1."""
