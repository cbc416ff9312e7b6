"""Finding the places where a part may stand. Nothing here says that it does."""
