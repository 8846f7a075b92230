"""The ledger's tables, and the triggers that keep them append-only."""

import django.db.models.deletion
from django.db import migrations, models
from django.db.backends.base.schema import BaseDatabaseSchemaEditor

from rolls.ledger import triggers


def install_triggers(apps: object, editor: BaseDatabaseSchemaEditor) -> None:
    triggers.install(editor.connection)


def remove_triggers(apps: object, editor: BaseDatabaseSchemaEditor) -> None:
    triggers.remove(editor.connection)


class Migration(migrations.Migration):
    initial = True

    dependencies = []

    operations = [
        migrations.CreateModel(
            name="Ledger",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("origin", models.CharField(max_length=64, unique=True)),
                ("size", models.PositiveBigIntegerField(default=0)),
                (
                    "checkpoint",
                    models.TextField(help_text="The signed note that covers every entry."),
                ),
                (
                    "key_seq",
                    models.PositiveBigIntegerField(default=0, help_text="The key entry in force."),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Entry",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("seq", models.PositiveBigIntegerField()),
                (
                    "kind",
                    models.CharField(
                        choices=[("key", "Key"), ("roll", "Roll"), ("event", "Event")], max_length=8
                    ),
                ),
                (
                    "type",
                    models.CharField(help_text="The body's type, for filters.", max_length=64),
                ),
                ("time", models.DateTimeField(help_text="The body's time, for filters.")),
                ("leaf", models.TextField()),
                ("body", models.TextField()),
                (
                    "subtrees",
                    models.BinaryField(
                        help_text="The hashes of the complete subtrees that end here, from the leaf upwards."
                    ),
                ),
                (
                    "checkpoint",
                    models.TextField(
                        blank=True,
                        help_text="The signed note, on the last entry of each transaction.",
                    ),
                ),
                (
                    "ledger",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="entries",
                        to="rolls.ledger",
                    ),
                ),
            ],
            options={
                "verbose_name_plural": "entries",
            },
        ),
        migrations.CreateModel(
            name="Roll",
            fields=[
                ("id", models.CharField(max_length=12, primary_key=True, serialize=False)),
                ("seq", models.PositiveBigIntegerField()),
                ("stream", models.PositiveIntegerField()),
                ("turn", models.PositiveBigIntegerField()),
                ("roller", models.CharField(max_length=64)),
                ("outcome", models.CharField(blank=True, max_length=64)),
                (
                    "visibility",
                    models.CharField(
                        choices=[
                            ("open", "Open"),
                            ("limited", "Limited"),
                            ("secret", "Secret"),
                            ("gm", "GM"),
                        ],
                        max_length=8,
                    ),
                ),
                ("time", models.DateTimeField()),
                (
                    "entry",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="roll",
                        to="rolls.entry",
                    ),
                ),
                (
                    "ledger",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="rolls",
                        to="rolls.ledger",
                    ),
                ),
            ],
        ),
        migrations.AddIndex(
            model_name="entry",
            index=models.Index(
                condition=models.Q(("kind", "key")), fields=["ledger", "seq"], name="entry_keys"
            ),
        ),
        migrations.AddConstraint(
            model_name="entry",
            constraint=models.UniqueConstraint(fields=("ledger", "seq"), name="entry_seq_once"),
        ),
        migrations.AddConstraint(
            model_name="roll",
            constraint=models.UniqueConstraint(fields=("ledger", "seq"), name="roll_seq_once"),
        ),
        migrations.AddConstraint(
            model_name="roll",
            constraint=models.UniqueConstraint(
                fields=("ledger", "stream", "turn"), name="roll_turn_once"
            ),
        ),
        migrations.RunPython(install_triggers, remove_triggers),
    ]
