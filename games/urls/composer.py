"""Routes for writing."""

from django.urls import path

from games.views import composer

urlpatterns = [
    path("threads/<int:thread_id>/reply/", composer.reply, name="reply"),
    path("posts/<slug:key>/edit/", composer.edit, name="edit_post"),
]
