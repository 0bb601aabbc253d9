"""Tables to mappings and doubts. All guessing is here; the words and the vendors are data files."""
