"""What the evidence has not proved: rival replicas, and the questions that tell them apart."""
