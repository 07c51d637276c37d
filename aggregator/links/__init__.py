"""Link-graph measures and source suggestions. No I/O."""
