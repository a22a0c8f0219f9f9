"""Pages for topics and shared names."""
