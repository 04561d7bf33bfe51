"""The texts that a spreadsheet's results depend on, whatever its format."""
