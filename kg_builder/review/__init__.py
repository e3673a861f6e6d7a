"""What waits for staff to accept or reject, and what they decided."""
