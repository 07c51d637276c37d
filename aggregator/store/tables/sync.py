from sqlalchemy import Table

from aggregator.store.tables.base import belongs_to, metadata

# Entries that an app has been given as their story's one unread item.
sync_leads = Table("sync_leads", metadata, belongs_to("entry_id", "entries", primary_key=True))
