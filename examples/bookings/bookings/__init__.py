"""A FastAPI service that books meeting rooms. It has its own exceptions, and few of them carry a Reason yet."""
