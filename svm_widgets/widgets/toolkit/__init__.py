"""Widget parts that know no explorer."""
