"""Those who speak and read: the Diviner, the rivals, the judge and the genius loci."""
