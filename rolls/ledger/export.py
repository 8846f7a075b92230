"""A ledger as the file that a reader downloads."""

import json
from collections.abc import Iterator

from django.db.models import Q

from rolls.models import Entry, Ledger
from rolls.proof.reading import FORMAT

BATCH = 500


def export_lines(ledger: Ledger, *, readable: Q) -> Iterator[str]:
    """Yield the file's lines, each with its newline, up to the ledger's present checkpoint.

    `readable` picks the entries whose bodies this reader may have; as in any filter, `Q()` picks
    all. It must include every open roll, or the file will not verify.
    """
    head = Ledger.objects.get(pk=ledger.pk)
    yield json.dumps({"format": FORMAT, "origin": head.origin}) + "\n"
    for start in range(0, head.size, BATCH):
        stop = min(start + BATCH, head.size)
        batch = Entry.objects.filter(ledger=head, seq__gte=start, seq__lt=stop)
        # A query of its own, so that joins in `readable` can neither repeat nor drop a leaf.
        allowed = set(batch.filter(readable).values_list("seq", flat=True))
        rows = batch.order_by("seq").values_list("seq", "kind", "leaf", "body")
        for seq, kind, leaf, body in rows:
            shown = body if seq in allowed or kind == Entry.Kind.KEY else "null"
            yield f'{{"leaf": {leaf}, "body": {shown}}}\n'
    yield json.dumps({"checkpoint": head.checkpoint}, ensure_ascii=False) + "\n"
