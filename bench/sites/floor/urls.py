"""A page from one query, and a reply in one transaction."""

from django.contrib.auth.decorators import login_required
from django.db import transaction
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.shortcuts import render
from django.urls import path

from bench.prose import POSTS_PER_PAGE, ROLLS_PER_REPLY
from bench.sites.floor.models import Post, Roll


@login_required
def thread(request: HttpRequest) -> HttpResponse:
    last = int(request.GET["page"]) * POSTS_PER_PAGE
    posts = Post.objects.filter(pk__range=(last - POSTS_PER_PAGE + 1, last))
    return render(request, "thread.html", {"posts": posts.select_related("author").order_by("pk")})


@login_required
def reply(request: HttpRequest) -> HttpResponse:
    with transaction.atomic():
        post = Post.objects.create(author=request.user, body=request.POST["body"])
        for total in range(ROLLS_PER_REPLY):
            Roll.objects.create(post=post, total=total)
    return HttpResponseRedirect("/thread/?page=1")


urlpatterns = [path("thread/", thread), path("reply/", reply)]
