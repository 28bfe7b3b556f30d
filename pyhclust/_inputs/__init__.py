"""What users pass in, checked and brought into one form."""
