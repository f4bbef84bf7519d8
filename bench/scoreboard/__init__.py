"""Times Kinescope against its targets, and writes the figures of docs/performance.md."""
