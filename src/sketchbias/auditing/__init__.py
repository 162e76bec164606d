"""Which sketch suits a user's sequences: the smallest whose error meets a tolerance."""
