class BookingError(Exception):
    status = 500

    def __init__(self, message, code=None):
        super().__init__(message)
        self.message = message
        self.code = code


class Refused(BookingError):
    status = 422


class NotFound(BookingError):
    status = 404
