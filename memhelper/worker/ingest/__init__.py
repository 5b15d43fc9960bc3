"""Reads the inputs and queues what is new in them."""
