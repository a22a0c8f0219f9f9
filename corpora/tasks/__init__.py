"""Background work. `catalogue` lists the tasks, `queue` asks for one, Celery (`app`) delivers it, `runner` runs it."""
