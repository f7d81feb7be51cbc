"""Limits on workbooks and pictures. Those on every deck are in `cardrules.base.limits`."""

# A workbook is a zip, so a small one can unpack to any size. 10,000 cards need about 100 MB.
WORKBOOK_BYTES = 100_000_000
WORKBOOK_MEMORY = 1_000_000_000
WORKBOOK_SECONDS = 30
# A photograph from a phone fits. A card needs about 750 × 600 pixels.
PICTURE_BYTES = 8_000_000
# Warnings about one deck's pictures. The last says how many more there are.
PICTURE_WARNINGS = 5
