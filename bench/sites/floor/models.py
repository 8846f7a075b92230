"""One thread's posts, and the rows that stand in for their rolls."""

from django.conf import settings
from django.db import models


class Post(models.Model):
    author = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE)
    created = models.DateTimeField(auto_now_add=True)
    body = models.TextField()

    def __str__(self) -> str:
        return f"Post {self.pk}"


class Roll(models.Model):
    post = models.ForeignKey(Post, models.CASCADE)
    total = models.IntegerField()

    def __str__(self) -> str:
        return str(self.total)
