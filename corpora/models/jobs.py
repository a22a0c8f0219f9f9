from django.db import models

from corpora.models.corpus import Layer, User


class Job(models.Model):
    """Background work. Celery delivers it; this row has its progress and result, and lets only one worker run it."""

    class State(models.TextChoices):
        QUEUED = "queued"
        RUNNING = "running"
        DONE = "done"
        FAILED = "failed"
        CANCELLED = "cancelled"

    layer = models.ForeignKey(Layer, models.CASCADE, related_name="jobs")
    user = models.ForeignKey(User, models.CASCADE, related_name="+")
    task = models.CharField(max_length=40)
    # The large job that this is a part of.
    whole = models.ForeignKey("self", models.CASCADE, null=True, related_name="parts")
    title = models.TextField()
    arguments = models.JSONField(default=dict)
    # Jobs with the same key do the same thing: they coalesce while queued, and never run together.
    key = models.CharField(max_length=64, db_index=True)
    state = models.CharField(max_length=10, choices=State, default=State.QUEUED, db_index=True)
    progress = models.FloatField(default=0)
    error = models.TextField(blank=True)
    result = models.JSONField(default=dict)
    cancel_requested = models.BooleanField(default=False)
    # A failure that is no longer listed, as someone has seen it or later work has made it good.
    dismissed = models.BooleanField(default=False)
    attempts = models.PositiveSmallIntegerField(default=0)
    created = models.DateTimeField(auto_now_add=True)
    due = models.DateTimeField()
    # When a worker last showed life. A job that waits for its parts has none.
    heartbeat = models.DateTimeField(null=True)

    @property
    def pending(self) -> bool:
        return self.state in (self.State.QUEUED, self.State.RUNNING)
