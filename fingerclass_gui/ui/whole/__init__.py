"""The whole image that a print is cut from: adjusting its boxes, and measuring a ruler in it."""
