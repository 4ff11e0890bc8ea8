"""The pictures, templates, style and script of the HTML report."""
