"""Connections, migrations, backups and locks."""
