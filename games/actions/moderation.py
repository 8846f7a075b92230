"""Reporting a post, and what a site admin can do about it."""

from django.db import connection, transaction

from games.access.readers import Reader
from games.markup import dumps
from games.models import Game, Post, Report
from games.reading.posts import show_post
from rolls.ledger import purge, triggers, writing


def report_post(*, reader: Reader, post: Post, reason: str) -> Report:
    """The admins get the post as this reader sees it: reporting opens nothing else to them."""
    return Report.objects.create(
        game=reader.game,
        post=post,
        reporter_id=reader.account_id,
        reason=reason,
        excerpt=show_post(reader, post).text,
    )


def dismiss_report(*, report: Report) -> None:
    Report.objects.filter(pk=report.pk).update(settled=True)


@transaction.atomic
def hide_post(*, report: Report, hidden: bool = True) -> None:
    """Take a post's words, and its rolls' reasons, off every page. This can be undone."""
    with writing(report.game.ledger_id):
        Post.objects.filter(pk=report.post_id).update(hidden=hidden)
        Report.objects.filter(post=report.post_id).update(settled=True)


@transaction.atomic
def erase_post(*, report: Report) -> None:
    """Destroy the words of every version. Their digests stay, as the ledger holds them."""
    hide_post(report=report)
    post, nothing = report.post, dumps(())
    Post.objects.filter(pk=post.pk).update(tree=nothing, deleted=True)
    post.revisions.update(submitted="", text="", tree=nothing, erased=True)
    post.passages.all().delete()
    post.reports.update(excerpt="")


@transaction.atomic
def purge_game(*, game: Game) -> None:
    """Erase a game and its ledger: the only way that a recorded roll ever goes."""
    ledger = game.ledger
    with writing(ledger.pk):
        triggers.remove(connection)
        game.events.all().delete()
        game.rolls.all().delete()
        game.delete()
    purge(ledger)
