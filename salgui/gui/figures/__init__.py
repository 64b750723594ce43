"""Figures and animations of the panels."""
