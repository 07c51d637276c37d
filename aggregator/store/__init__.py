"""All SQL, a module per subject. Callers own transactions."""
