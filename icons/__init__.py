"""The icons, as SVG drawn in `currentColor`."""
