"""What the loop on a board does to every byte that arrives."""
