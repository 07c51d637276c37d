"""The schema, a module per subject."""

from importlib import import_module
from pkgutil import iter_modules

from sqlalchemy import MetaData

from aggregator.store.tables.base import metadata


def whole_schema() -> MetaData:
    """Every table. The modules are otherwise imported only as they are needed."""
    for module in iter_modules(__path__):
        import_module(f"{__name__}.{module.name}")
    # Naming PostgreSQL's options in an Index would make every command import that dialect.
    for table in metadata.tables.values():
        for index in table.indexes:
            options = {"where": index.dialect_options["sqlite"]["where"], **index.info.get("postgresql", {})}
            index.dialect_options["postgresql"].update(options)
    return metadata
