"""The roller lab's routes."""

from django.urls import path

from rolls.views import admin, lab

urlpatterns = [
    path("", lab.lab, name="lab"),
    path("report/", lab.report, name="lab_report"),
    path("rollers/", admin.rollers, name="admin_rollers"),
    path("rollers/<slug:name>/", admin.roller, name="admin_roller"),
    path("rollers/<slug:name>/disable/", admin.disable, name="disable_roller"),
    path("rollers/<slug:name>/<int:version>/enable/", admin.enable, name="enable_roller"),
    path("rollers/<slug:name>/<int:version>/sign-off/", admin.sign_off, name="sign_off_roller"),
]
