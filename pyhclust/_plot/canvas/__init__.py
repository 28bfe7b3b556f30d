"""Drawing with Matplotlib what has been laid out."""
