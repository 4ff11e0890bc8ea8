from .errors import NotFound, Refused

SEATS = {"attic": 4, "library": 12}
OPENS, CLOSES = 8, 18


def check_room(room, guests):
    if room not in SEATS:
        raise NotFound("There is no such room.")
    if len(guests) > SEATS[room]:
        raise Refused("The room is too small.", code="too_many")


def check_guests(guests):
    if len(set(guests)) != len(guests):
        raise Refused("List each guest once.")


def check_hours(start, end):
    if start >= end:
        raise Refused("A booking must end after it starts.", code="invalid")
    if start < OPENS or end > CLOSES:
        raise Refused("We are closed then.")
