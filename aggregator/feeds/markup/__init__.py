"""The parts of the sanitiser."""
