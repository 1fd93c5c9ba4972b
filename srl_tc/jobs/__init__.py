"""Work on long streams: batches, threads, Ray, and what is remembered along the way."""
