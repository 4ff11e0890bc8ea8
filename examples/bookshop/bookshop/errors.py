from django.core.exceptions import ValidationError


class OutOfStock(ValidationError):
    def __init__(self, title):
        super().__init__(f"{title} is out of stock", code="out_of_stock")
