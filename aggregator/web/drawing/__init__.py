"""Laying out the graphs of the lab, for SVG."""
