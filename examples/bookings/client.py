"""Book the attic from one hour to another, and print the reply: `python client.py 9 10`. It needs no server."""

import sys

from bookings.app import app
from fastapi.testclient import TestClient

start, end = sys.argv[1:]
reply = TestClient(app).post("/rooms/attic/bookings", json={"start": int(start), "end": int(end)})
print(reply.status_code, reply.text)
