"""The icons. Those drawn in `currentColor` follow the theme."""
