from annotator.settings import *  # noqa: F403

DATABASES["default"]["ENGINE"] = "tests.benchmarks.timed_database"  # noqa: F405
