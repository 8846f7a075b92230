"""The site's routes."""

from django.urls import include, path

urlpatterns = [path("accounts/", include("allauth.account.urls"))]
