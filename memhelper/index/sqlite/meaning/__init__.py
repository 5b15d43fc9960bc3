"""`semantic: true`: local embeddings beside the text index. Nothing here is imported without it."""
