"""pbem runs tabletop role-playing games by email."""
