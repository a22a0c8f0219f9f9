"""Celery's entry point, which registers a task for each kind of job: `celery -A annotator.celery inspect active`."""

import django

from annotator.cli import configure

configure()
django.setup()

from corpora.tasks import runner  # noqa: E402
from corpora.tasks.app import app, task_name  # noqa: E402
from corpora.tasks.catalogue import TASKS  # noqa: E402

for name in TASKS:
    app.task(name=task_name(name), shared=False)(runner.deliver)
