"""What the estimate should be, worked out from the sequences alone, without ever hashing them."""
