"""Running an installation: its data folder, database, backups, workers and logs."""
