from rest_framework import serializers
from rest_framework.response import Response


class ReviewSerializer(serializers.Serializer):
    def validate_stars(self, stars):
        if stars > 5:
            raise serializers.ValidationError("Five stars is the most.", code="exceeds_max")
        return stars


def post_review(request):
    serializer = ReviewSerializer(data=request.data)
    if not serializer.is_valid():
        return Response(serializer.errors, status=400)
    if request.user.has_reviewed(request.data["isbn"]):
        return Response({"detail": "You have already reviewed this book."}, status=400)
    return Response(status=201)
