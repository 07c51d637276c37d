"""Views published as Atom and JSON Feed, one entry for each story."""
