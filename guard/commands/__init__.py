"""Audit, check and update one project. The command line and the Python API both call these."""
