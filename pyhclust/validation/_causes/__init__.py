"""Why two values differ. A cause is named only if it accounts for the difference."""
