import django.db.models.deletion
from django.apps.registry import Apps
from django.db import migrations, models
from django.db.models.functions import Left, Replace


def spell_out_ligatures(apps: Apps, schema_editor: object) -> None:
    """Words are now looked up with ae and oe, so the keys that they are looked up among must have them too."""
    for model, column in (("Entry", "sort_key"), ("Form", "key")):
        for ligature, letters in (("æ", "ae"), ("œ", "oe")):
            rows = apps.get_model("corpora", model)._base_manager.filter(**{f"{column}__contains": ligature})
            rows.update(**{column: Left(Replace(column, models.Value(ligature), models.Value(letters)), 200)})


def forget_who_asked(apps: Apps, schema_editor: object) -> None:
    """A job that waits or has failed must still fit its task, which goes by the job's user now."""
    for job in apps.get_model("corpora", "Job").objects.filter(arguments__has_key="asked_by"):
        del job.arguments["asked_by"]
        job.save(update_fields=["arguments"])


class Migration(migrations.Migration):

    dependencies = [
        ('corpora', '0002_history_and_staging'),
    ]

    operations = [
        migrations.AddField(
            model_name='job',
            name='whole',
            field=models.ForeignKey(null=True, on_delete=django.db.models.deletion.CASCADE, related_name='parts', to='corpora.job'),
        ),
        migrations.DeleteModel(
            name='Share',
        ),
        migrations.RunPython(spell_out_ligatures, migrations.RunPython.noop),
        migrations.RunPython(forget_who_asked, migrations.RunPython.noop),
    ]
