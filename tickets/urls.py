from django.urls import path

from tickets import views

urlpatterns = [
    path("tasks/<int:pk>/tickets/", views.page, name="tickets"),
    path("plans/<int:pk>/tickets/outline/", views.from_outline, name="tickets-outline"),
    path("plans/<int:pk>/tickets/add/", views.add, name="tickets-add"),
    path("plans/<int:pk>/tickets/publish/", views.publish, name="tickets-publish"),
    path("plans/<int:pk>/tickets/<int:ticket_id>/", views.details, name="ticket-details"),
    path("plans/<int:pk>/tickets/<int:ticket_id>/change/", views.change, name="ticket-change"),
]
