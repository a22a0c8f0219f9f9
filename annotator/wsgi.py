from django.core.wsgi import get_wsgi_application

from annotator.cli import configure

configure()
application = get_wsgi_application()

from corpora.tasks import outbox  # noqa: E402

outbox.start()
