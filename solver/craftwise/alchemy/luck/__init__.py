"""Plans that count the dice. docs/chances.md has the method."""
