"""Routes for search, notifications and exports."""

from django.urls import URLPattern

urlpatterns: list[URLPattern] = []
