"""One file's text, cut into statements so that libcst is shown only those that matter."""
