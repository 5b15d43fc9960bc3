"""Turns the shapes in which programs store conversations into turns. `chats.turns_in` is the way in."""
