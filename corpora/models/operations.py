"""What running an installation needs."""

from django.db import models

from corpora.models.corpus import User


class Token(models.Model):
    """Lets a script act as its user. Only a hash is kept, so neither a backup nor a leak of it reveals the token."""

    user = models.ForeignKey(User, models.CASCADE, related_name="tokens")
    name = models.CharField(max_length=100)
    digest = models.CharField(max_length=64, unique=True)
    created = models.DateTimeField(auto_now_add=True)
    last_used = models.DateTimeField(null=True)


class Receipt(models.Model):
    """That a request has been taken. Its answer is not kept, as answers hold secrets."""

    key = models.CharField(max_length=64, primary_key=True)
    done = models.BooleanField(default=False)
    # Where it sent the browser.
    location = models.TextField(blank=True)
    created = models.DateTimeField(auto_now_add=True, db_index=True)
