"""A small artifact store, part-way through its migration to Reasons."""
