from fastapi import FastAPI, Request
from fastapi.responses import JSONResponse
from pydantic import BaseModel

from . import rules
from .errors import BookingError

app = FastAPI()


class Booking(BaseModel):
    start: int
    end: int
    guests: list[str] = []


@app.exception_handler(BookingError)
def answer(request: Request, error: BookingError):
    return JSONResponse({"code": error.code, "message": error.message}, status_code=error.status)


@app.post("/rooms/{room}/bookings", status_code=201)
def book(room: str, booking: Booking):
    rules.check_room(room, booking.guests)
    rules.check_guests(booking.guests)
    rules.check_hours(booking.start, booking.end)
    return booking
